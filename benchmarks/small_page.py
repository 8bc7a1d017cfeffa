"""The yardstick: a Streamlit page with one small chart."""

import altair as alt
import pandas as pd
import streamlit as st

figures = pd.DataFrame({"name": list("abcdef"), "value": range(6)})
st.title("One small chart")
st.altair_chart(alt.Chart(figures).mark_bar().encode(x="value", y="name"))
