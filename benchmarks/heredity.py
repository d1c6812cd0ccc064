"""Everyone's posterior in a generated family with five marriages of relatives, in one process."""

import random

import probtui
from benchmarks.timing import header, row, seconds

LOOPS = 5  # marriages of relatives
FIRST_LOOP = 20  # couples before it, so that there are relatives to marry
YOUNGEST = 40  # only these people still marry
MOST_CHILDREN = 4
REPEATS = 3


def family(size, seed=0):
    """The text of a CSV file."""
    rng = random.Random(seed)
    people = [("p0", "", "")]
    loops = set(rng.sample(range(FIRST_LOOP, size // MOST_CHILDREN), LOOPS))
    for couple in range(size):
        young = [name for name, _, _ in people[-YOUNGEST:]]
        first = rng.choice(young)
        if couple in loops:
            second = rng.choice([name for name in young if name != first])
        else:
            second = f"p{len(people)}"
            people.append((second, "", ""))
        for _ in range(rng.randint(1, MOST_CHILDREN)):
            people.append((f"p{len(people)}", first, second))
        if len(people) >= size:
            break
    rows = (",".join((*person, rng.choice(["0", "0", "1", ""]))) for person in people[:size])
    return "\n".join(["name,mother,father,trait", *rows])


def median_seconds(scratch, size):
    """Each run has another family."""
    paths = [scratch / f"{seed}.csv" for seed in range(REPEATS)]
    for seed, path in enumerate(paths):
        path.write_text(family(size, seed))
    return seconds(lambda: probtui.Session().run(f"heredity {paths.pop()}").raise_if_failed(), REPEATS)


def main(scratch):
    header("people", "seconds")
    for size in (1000, 10_000):
        row(size, median_seconds(scratch, size))
