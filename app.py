"""The Playground."""

import streamlit as st

from softmax_lab.stage.layout import PLAYGROUND
from softmax_lab.ui.frame import frame
from softmax_lab.ui.stage import stage

text = frame("playground")


@st.fragment
def playground() -> None:
    stage(PLAYGROUND, text)


playground()
