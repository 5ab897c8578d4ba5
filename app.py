"""The Playground."""

import streamlit as st

from softmax_lab.stage.layout import PLAYGROUND
from softmax_lab.ui.frame import frame
from softmax_lab.ui.sharing import open_link, share_dialog
from softmax_lab.ui.stage import stage

text = frame("playground")
with st.container():
    open_link(text)


@st.fragment
def playground() -> None:
    desk = stage(PLAYGROUND, text)
    share_dialog(desk, text)


playground()
