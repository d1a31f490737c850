"""The union of longest common subsequences behind summary-level ROUGE-L."""


def union_lcs(reference: list[bytes], sentences: list[list[bytes]]) -> list[bytes]:
    """The words of a reference sentence that lie on its LCS with any of `sentences`.

    Bit-parallel (Hyyrö 2004): a column of the usual table is one integer, whose bit i is clear where the LCS
    grows at reference word i. Among equally long subsequences, the walk back takes the one that ROUGE-1.5.5 takes.
    """
    places: dict[bytes, int] = {}
    for position, word in enumerate(reference):
        places[word] = places.get(word, 0) | 1 << position
    everything = (1 << len(reference)) - 1

    marked = 0
    for sentence in sentences:
        column, columns, last = everything, [], None
        for matches in map(places.get, sentence):
            if matches:
                carried = column & matches
                column = ((column + carried) | (column - carried)) & everything
                columns.append((matches, column))
            elif last:  # further words without a match would change nothing, in either direction
                columns.append((0, column))
            last = matches
        remaining = everything
        for matches, column in reversed(columns):
            if not (stops := (matches | ~column) & remaining):
                break
            bit = 1 << stops.bit_length() - 1
            if matches & bit:
                marked |= bit
                remaining = bit - 1
            else:
                remaining = 2 * bit - 1
    return [word for position, word in enumerate(reference) if marked >> position & 1]
