"""The one public call, for Gradio's clients and for plain HTTP."""

from functools import wraps
from typing import Any

import gradio as gr

from .service import Service

PARAMETERS = {
    "text": "A text, or a list of texts to summarize together. Only this one is required.",
    "query": "A question or a topic. The result then holds the sentences that answer it.",
    "title": "The text's title. For a list of texts, give a list with one title each.",
    "model": "The name of one of the demo's models.",
    "num_sentences": "The length of the summary in sentences.",
    "max_words": "The most words that the summary may have.",
    "ratio": "The length as a share of the text's sentences, such as 0.2.",
    "min_relevance": "With a query, leaves out the sentences whose chance of answering is below this, such as 0.1.",
    "language": "The text's ISO 639-1 code, such as de. It is detected if you leave it out.",
}


class Api:
    def __init__(self, service: Service) -> None:
        self.service = service

    def summarize(
        self,
        text: str | list[str],
        query: str = "",
        title: str | list[str] = "",
        model: str = "",
        num_sentences: int | None = None,
        max_words: int | None = None,
        ratio: float | None = None,
        min_relevance: float | None = None,
        language: str = "",
    ) -> dict[str, Any]:
        """Picks the best sentences of a text, or those that answer a question. Give at most one length."""
        request = {"documents": text or [], "titles": title or None, "query": query, "language": language}
        options: dict[str, Any] = {"num_sentences": num_sentences, "max_words": max_words, "ratio": ratio}
        return self.service.answer(
            model or self.service.default, request, min_relevance=min_relevance, **options
        ).result

    def post(self, parameters: dict[str, Any]) -> dict[str, Any]:
        if "text" not in parameters or parameters.keys() - PARAMETERS.keys():
            raise ValueError(f"Give text, and no parameters but these: {', '.join(PARAMETERS)}.")
        return self.summarize(**parameters)

    def blocks(self) -> gr.Blocks:
        @wraps(self.summarize)
        def summarize(*values: Any) -> dict[str, Any]:
            try:
                return self.summarize(*values)
            except ValueError as error:  # Gradio tells its clients the cause of no other kind
                raise gr.Error(str(error), print_exception=False) from None

        with gr.Blocks(title="hf_extsum", analytics_enabled=False) as blocks:
            gr.api(summarize, api_name="summarize")
            # Gradio would call them "1st", "2nd" and so on.
            [call] = blocks.fns.values()
            for component, (name, meaning) in zip(call.inputs, PARAMETERS.items(), strict=True):
                component.label, component.api_info()["additional_description"] = name, meaning
            call.outputs[0].label = "result"
        return blocks
