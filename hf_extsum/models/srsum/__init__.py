"""SRSum (Ren et al. 2018): scores a sentence by its relations to its context, its title and the query."""
