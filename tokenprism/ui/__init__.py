"""What the screens share. Apart from them, only this package imports Streamlit."""
