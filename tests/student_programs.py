"""CS50's two programs as a student writes them, with switches for bugs. They share no code with probtui."""

import csv
import itertools
import random

from support import ROOT

GENE, TRAIT, MUTATION, DAMPING = {2: 0.01, 1: 0.03, 0: 0.96}, {2: 0.65, 1: 0.56, 0: 0.01}, 0.01, 0.85


def rows_of(name):
    return list(csv.DictReader((ROOT / "sessions" / "examples" / f"{name}.csv").read_text().splitlines()))


def subsets(names):
    return [set(chosen) for size in range(len(names) + 1) for chosen in itertools.combinations(names, size)]


def gene_chance(person, copies, bugs):
    own = copies[person["name"]]
    if not person["mother"] or "prior-for-children" in bugs:
        return GENE[own]
    passes = {0: MUTATION, 1: 0.5, 2: 1 - MUTATION}
    if "no-mutation" in bugs:
        passes = {0: 0, 1: 0.5, 2: 1}
    if "mutation-misapplied" in bugs:
        passes[2] = 1
    if "one-copy-parent" in bugs:
        passes[1] = 0.5 * (1 - MUTATION)
    if "unheard-of" in bugs:
        passes[1] = 0.37
    mother = passes[copies[person["mother"]]]
    father = mother if "same-parent-twice" in bugs else passes[copies[person["father"]]]
    one = mother * (1 - father) + (0 if "one-way-only" in bugs else father * (1 - mother))
    if "one-copy-child" in bugs:
        one = mother + father
    chance = [(1 - mother) * (1 - father), one, mother * father][own]
    return chance * GENE[own] if "prior-twice" in bugs else chance


def joint(people, copies, have_trait, bugs):
    product = 1
    for name, person in people.items():
        product *= gene_chance(person, copies, bugs)
        has_it = person["trait"] == "yes" if "trait-misread" in bugs else name in have_trait
        if "trait-ignored" not in bugs:
            product *= TRAIT[copies[name]] if has_it else 1 - TRAIT[copies[name]]
    return product


def heredity(family, *bugs):
    people = {row["name"]: row for row in rows_of(family)}
    totals = {name: {"Gene": {2: 0, 1: 0, 0: 0}, "Trait": {True: 0, False: 0}} for name in people}
    for have_trait in subsets(people):
        if any(row["trait"] and (row["trait"] == "yes") != (name in have_trait) for name, row in people.items()):
            continue
        for one in subsets(people):
            for two in subsets(people.keys() - one):
                copies = dict.fromkeys(people, 0) | dict.fromkeys(one, 1) | dict.fromkeys(two, 2)
                chance = joint(people, copies, have_trait, bugs)
                for name, fields in totals.items():
                    for field, value in (("Gene", copies[name]), ("Trait", name in have_trait)):
                        fields[field][value] = chance if "update-assigns" in bugs else fields[field][value] + chance
    return "".join(f"{name}:\n{distributions(fields, bugs)}" for name, fields in totals.items())


def distributions(fields, bugs):
    text = ""
    for field, chances in fields.items():
        text += f"  {field}:\n"
        total = 1 if "not-normalised" in bugs else sum(chances.values())
        for value in chances:
            chances[value] /= sum(chances.values()) if "normalised-in-place" in bugs else total
            text += f"    {value}: {chances[value]:.4f}\n"
    return text


def corpus_of(name, bugs):
    rows = rows_of(name)
    corpus = {page: [] for page in sorted({page for row in rows for page in row.values()})}
    for row in rows:
        corpus[row["source"]].append(row["target"])
    for page, links in corpus.items():
        if not links and "dead-ends-ignored" not in bugs:
            links += [page] if "dead-end-self-link" in bugs else list(corpus)
    return corpus


def damping_with(bugs):
    wrong = {"damping-swapped": 1 - DAMPING, "damping-forgotten": 1, "unheard-of": 0.6}
    return next((wrong[bug] for bug in bugs if bug in wrong), DAMPING)


def section(heading, ranks):
    return f"PageRank Results from {heading}\n" + "".join(f"  {page}: {ranks[page]:.4f}\n" for page in sorted(ranks))


def sampling(name, *bugs, seed=0, n=10_000):
    corpus, damping, chance = corpus_of(name, bugs), damping_with(bugs), random.Random(seed)
    pages = list(corpus)
    page, visits = chance.choice(pages), dict.fromkeys(pages, 0)
    for _ in range(n):
        follows = chance.random() < damping and "weights-ignored" not in bugs
        after = chance.choice(corpus[page] if follows else pages)
        visits[after] += 1
        page = page if "surfer-never-moves" in bugs else after
    divisor = 1 if "counts-not-divided" in bugs else n
    return section(f"Sampling (n = {n})", {page: count / divisor for page, count in visits.items()})


def iteration(name, *bugs, tolerance=0.001, keeps_old=False):
    corpus, damping = corpus_of(name, bugs), damping_with(bugs)
    ranks = dict.fromkeys(corpus, 1 / len(corpus))
    for _ in range(1 if "not-converged" in bugs else 1000):
        old = dict(ranks)
        source = ranks if "updated-in-place" in bugs else old
        for page in corpus:
            linking = corpus[page] if "links-reversed" in bugs else [i for i in corpus if page in corpus[i]]
            inflow = sum(source[i] / len(corpus[page if "wrong-link-count" in bugs else i]) for i in linking)
            ranks[page] = (1 - damping) / (1 if "jump-not-divided" in bugs else len(corpus)) + damping * inflow
        if all(abs(ranks[page] - old[page]) < tolerance for page in corpus):
            break
    return section("Iteration", old if keeps_old else ranks)
