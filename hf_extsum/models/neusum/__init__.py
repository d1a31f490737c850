"""NeuSum (Zhou et al. 2018): scores sentences anew after each one that it selects."""
