"""Word pronunciations aligned to letters: by the rules of a language, by spelling, or supplied."""
