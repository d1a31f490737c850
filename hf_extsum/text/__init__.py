"""The one path from text to tokens: layout, sentences, words, stems."""
