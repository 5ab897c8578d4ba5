"""Fonts for figures. Matplotlib's own has no Chinese, so the system's are its fallback."""

from matplotlib import font_manager

from softmax_lab.text import Refusal

FALLBACKS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC"),
    *("Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "SimHei", "WenQuanYi Zen Hei"),
    "Arial Unicode MS",
)


def families_for(words: str) -> list[str]:
    """Fonts that together can write these words. Empty boxes would be worse than a refusal."""
    installed = font_manager.get_font_names()
    missing = {letter for letter in words if letter.isalnum()}
    families = []
    for family in ("DejaVu Sans", *FALLBACKS):
        if family in installed:
            families.append(family)
            font = font_manager.get_font(font_manager.findfont(family))
            missing = {letter for letter in missing if not font.get_char_index(ord(letter))}
        if not missing:
            return families
    raise Refusal("share.no_font", letters="".join(sorted(missing))[:8])
