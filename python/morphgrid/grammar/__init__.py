"""The partial parser of Gajecki and Tadeusiewicz."""
