"""The floor for an edit: a component that only sends a count and shows the echo."""

import streamlit as st

SCRIPT = """
export default ({ parentElement, data, setStateValue }) => {
  const box = parentElement.querySelector("div[data-testid]");
  box.onpointerdown = () => setStateValue("count", data + 1);
  requestAnimationFrame(() => box.setAttribute("data-trained-points", data));
};
"""
BOX = '<div data-testid="stage" style="height: 400px"></div>'
component = st.components.v2.component("empty", html=BOX, js=SCRIPT, isolate_styles=False)


@st.fragment
def echo() -> None:
    count = (st.session_state.get("empty") or {}).get("count") or 36
    component(key="empty", data=count, on_count_change=lambda: None)


echo()
