"""Tagged corpora, taggers, and the tables about them."""
