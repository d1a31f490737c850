"""The demo, which `hf-extsum demo` and the Space both run.

Gradio serves it, with a page of our own. The browser holds all of a visitor's work, and sends the whole form with each
request, so the server keeps nothing and a result depends on nothing that the visitor cannot see.
"""
