"""The decoding graph, from the files that steps/make_graph.sh prepares.

python -m morphgrid.graphs.hclg L.fst G.fst disambig.int tree.txt transitions.txt HCLG.fst
"""

import sys
from pathlib import Path

from morphgrid.fst_arrays import read_fst
from morphgrid.graphs.expansion import expand
from morphgrid.graphs.lexicon_grammar import compose


def main() -> None:
    lexicon, grammar, *texts, target = map(Path, sys.argv[1:])
    disambiguators, tree, transitions = (path.read_text(encoding="utf-8") for path in texts)
    try:
        numbers = list(map(int, disambiguators.split()))
        expand(compose(read_fst(lexicon), read_fst(grammar), numbers), tree, transitions, target)
    except ValueError as error:
        sys.exit(f"ERROR: {error}")


if __name__ == "__main__":
    main()
