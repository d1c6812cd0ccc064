"""All posteriors for 2,000 cases, from state names to arrays, beside compiled-knowledge, in µs of CPU time a case.

Each case is drawn from the network, and observes its own choice of five leaves, or of a fifth of all the variables.
The peer uses the smallest of four circuits, and is timed in two ways. One is its MarginalsProgram. The other calls the
bare circuit, by the fastest of its compilers, with NumPy setting the inputs and normalising for all cases at once.
Compiling is left out on both sides.
"""

import ctypes
import math
import os
import time
from statistics import geometric_mean

import numpy as np
from ck.circuit_compiler import NamedCircuitCompiler
from ck.pgm import PGM
from ck.pgm_circuit.marginals_program import MarginalsProgram
from ck.pgm_circuit.support.compile_circuit import compile_results
from ck.pgm_circuit.wmc_program import WMCProgram
from ck.pgm_compiler import NamedPGMCompiler

import probtui
from benchmarks.timing import header, network_file, row

# The peer needs minutes for andes, pigs and mildew, which $ONLY_NETWORKS can name.
NETWORKS = "asia alarm child insurance win95pts hailfinder hepar2 water pathfinder"
PEER_METHODS = ("FE_BEST_JOINTREE", "FE_MIN_FILL", "VE_MIN_FILL", "VE_MIN_WEIGHTED_FILL")
CASES = 2000
OBSERVED_LEAVES = 5
CASES_ONE_BY_ONE = 200  # enough to time MarginalsProgram, which takes each case alone
MOST_NATIVE_OPERATIONS = 30_000  # LLVM takes minutes to make machine code of a larger circuit


def cpu_seconds(work, repeats=3):
    """The least of several runs, after one that compiles."""
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times[1:])


def bayes_net(path):
    session = probtui.Session()
    session.load(path).raise_if_failed()
    return session.state.network


def drawn_cases(network, pattern, count=CASES):
    """A column of state names for each variable that a case may observe, with None where it does not."""
    rng, world = np.random.default_rng(0), {}
    for table in network.ancestral(network.tables):
        chances = table.cells.floats[tuple(world[parent] for parent in table.scope[:-1])]
        world[table.name] = (chances / rng.exponential(size=(count, table.variable.size))).argmax(axis=1)
    if pattern == "leaves":
        names = [name for name, children in network.children.items() if not children]
        observed = OBSERVED_LEAVES
    else:
        names = list(network.tables)
        observed = round(len(names) / 5)
    is_seen = rng.random((len(names), count)).argsort(axis=0) < observed
    states = {name: np.array(network[name].variable.states, dtype=object)[world[name]] for name in names}
    return {name: np.where(seen, states[name], None).tolist() for name, seen in zip(names, is_seen)}


def operations(*results):
    return sum(len(node.args) for node in results[-1].circuit.reachable_op_nodes(*results))


class Peer:
    def __init__(self, network):
        model = PGM()
        self.variables = {name: model.new_rv(name, states) for name, states in network.variables}
        for table in network:
            factor = model.new_factor(*(self.variables[name] for name in reversed(table.scope)))  # the child first
            factor.set_dense().set_iter(table.cells.floats.T.ravel().tolist())
        circuits = [NamedPGMCompiler[name](model) for name in PEER_METHODS]
        # Its default method can give a wrong circuit, as it does for alarm, whose worlds then weigh 0 in all.
        sound = [circuit for circuit in circuits if math.isclose(WMCProgram(circuit).wmc(), 1)]
        circuit = min(sound, key=lambda each: operations(each.circuit_top))
        self.program = MarginalsProgram(circuit)

        top = circuit.circuit_top
        inputs = [top.circuit.vars[circuit.slot_map[state]] for variable in model.rvs for state in variable]
        results = [*top.circuit.partial_derivatives(top, inputs, self_multiply=True), top]
        compilers = [NamedCircuitCompiler.CYTHON_VM, NamedCircuitCompiler.LLVM_VM]
        if operations(*results) < MOST_NATIVE_OPERATIONS:
            compilers.append(NamedCircuitCompiler.LLVM_STACK)
        self.circuits = [compile_results(circuit, results, True, compiler) for compiler in compilers]

    def by_program(self, cases, count):
        variables, found = self.variables, []
        for case in zip(*(column[:count] for column in cases.values())):
            condition = [variables[name](state) for name, state in zip(cases, case) if state is not None]
            found.append(np.concatenate(self.program.marginal_for_rvs(variables.values(), condition)))
        return np.array(found)

    def by_circuit(self, circuit, cases, count):
        inputs, start = np.ones((count, circuit.number_of_vars)), 0
        for name, variable in self.variables.items():
            size = len(variable)
            if name in cases:
                number = {state: at for at, state in enumerate((*variable.states, None))}
                codes = np.fromiter(map(number.__getitem__, cases[name]), int, count)
                inputs[:, start : start + size] = np.vstack([np.eye(size), np.ones(size)]).take(codes, axis=0)
            start += size
        outputs = np.empty((count, circuit.number_of_results))
        ins, outs = np.ctypeslib.as_ctypes(inputs), np.ctypeslib.as_ctypes(outputs)
        scratch = (ctypes.c_double * circuit.number_of_tmps)()
        for one_in, one_out in zip(ins, outs):
            circuit.function(one_in, scratch, one_out)
        return outputs[:, :-1] / outputs[:, -1:]


def compare(model, peer, cases):
    """Seconds a case for probtui, for MarginalsProgram, and for the fastest bare circuit."""
    fastest = min(peer.circuits, key=lambda each: cpu_seconds(lambda: peer.by_circuit(each, cases, CASES_ONE_BY_ONE)))
    ours = np.hstack(list(model.batch(cases).values()))
    assert np.allclose(ours, peer.by_circuit(fastest, cases, CASES), rtol=0, atol=1e-9)
    assert np.allclose(ours[:CASES_ONE_BY_ONE], peer.by_program(cases, CASES_ONE_BY_ONE), rtol=0, atol=1e-9)
    return (
        cpu_seconds(lambda: model.batch(cases)) / CASES,
        cpu_seconds(lambda: peer.by_program(cases, CASES_ONE_BY_ONE)) / CASES_ONE_BY_ONE,
        cpu_seconds(lambda: peer.by_circuit(fastest, cases, CASES), repeats=2) / CASES,
    )


def main(scratch):
    header("network", "observed", "probtui µs", "MarginalsProgram µs", "ratio", "bare circuit µs", "ratio")
    ratios = []
    for name in os.environ.get("ONLY_NETWORKS", NETWORKS).split():
        path = network_file(name, scratch)
        network, model = bayes_net(path), probtui.load(path)
        peer = Peer(network)
        for pattern in ("leaves", "a fifth"):
            ours, program, circuit = compare(model, peer, drawn_cases(network, pattern))
            ratios.append((program / ours, circuit / ours))
            row(name, pattern, ours * 1e6, program * 1e6, program / ours, circuit * 1e6, circuit / ours)
    to_program, to_circuit = (geometric_mean(column) for column in zip(*ratios))
    row("geometric mean", "", "", "", to_program, "", to_circuit)
