"""The Gradio app, which `hf-extsum demo` and the Space both run."""
