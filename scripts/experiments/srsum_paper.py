"""The figures that Ren et al. 2018 report, to set beside ours. Each line runs over `YEARS`."""

YEARS = ("2001", "2002", "2004", "2005", "2006", "2007")

# ROUGE-1/ROUGE-2 recall: Tables 1, 6 and 7.
SCORES = {
    "Lead": "- - - 29.71/4.69 32.61/5.71 36.14/8.12",
    "LexRank": "33.43/6.09 35.29/7.54 37.87/8.88 - - -",
    "Upper bound": "40.82/14.76 43.78/15.97 41.75/13.73 45.34/14.11 49.17/17.42 50.83/19.30",
    "SRSum": "36.04/8.44 38.93/10.29 39.29/10.70 39.83/8.57 42.82/10.46 45.01/12.80",
    "SFSum+PriorSum": "35.79/7.97 37.47/9.01 38.13/9.97 37.86/7.39 40.30/9.13 42.98/11.29",
    "SFSum": "34.82/7.76 37.33/8.98 37.74/9.60 37.07/6.81 39.47/8.60 42.28/11.15",
}
# The ROUGE-2 that SRSum loses: Table 8.
LOSSES = {
    "without CSRSum": "0.76 0.59 0.65 0.41 0.56 0.51",
    "without TSRSum": "-0.31 0.26 0.10 0.57 0.42 0.39",
    "without QSRSum": "- - - 0.78 0.69 0.80",
}
# Pearson's r with the true scores: Table 9.
CORRELATIONS = {
    "length": "0.31 0.31 0.37 0.35 0.25 0.33",
    "position": "0.28 0.31 0.40 0.23 0.20 0.37",
    "term frequency": "0.14 0.20 0.24 0.19 0.32 0.39",
    "document frequency": "0.19 0.23 0.38 0.25 0.37 0.24",
    "SRSum": "0.48 0.46 0.54 0.41 0.45 0.49",
}


def row(figures: dict[str, str], name: str, years: list[str]) -> list[str]:
    by_year = dict(zip(YEARS, figures[name].split(), strict=True))
    return [
        "&emsp;*paper*",
        *("" if by_year[year] == "-" else f"*{by_year[year].replace('/', ' / ')}*" for year in years),
    ]
