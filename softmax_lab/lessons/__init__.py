"""The course. A lesson is content, described in docs/architecture.md.

`course` reads its scene and its check, `prose` its Markdown, and `facts` measures the figure.
"""
