"""The grammar of events and arithmetic, by recursive descent. Arithmetic binds as in Python.

events      = event {"," event}
event       = conjunction {or conjunction}
conjunction = negation {(and \\) negation}
negation    = not negation | sum likelihood list | P(…) = sum | sum {(= != < <= > >= in) sum}
sum         = product {(+ -) product}
product     = signed {[* / // % mod] signed}
signed      = (+ -) signed | atom [!] [".." [signed] | ** signed | %]
atom        = P(events [| events]) | joint(events) | name [(arguments)] | name[index] | (…) ['] | <…> | […] | {…}
            | statistic(events {; events} [| events]) | "|" sum "|"
"""

import re
from collections.abc import Callable, Collection

from probtui.core.base.errors import ProbError
from probtui.core.base.words import lowered
from probtui.sessions.language.lookahead import CLOSERS, Lookahead
from probtui.sessions.language.statistic_names import STATISTICS
from probtui.sessions.language.syntax import COMPARISONS, Node
from probtui.sessions.language.tokens import Token

_COMPLEMENT_MARKS = ("'", "′", "ᶜ")
_KINDS_OF_SIGNS = {"∞": "name", "?": "?", "∅": "list"}  # each is a whole atom


class Grammar(Lookahead):
    def separated(self, item: Callable[[], Node]) -> list[Node]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def events(self) -> list[Node]:
        return self.separated(self.event)

    def optional_events(self) -> list[Node]:
        return [] if self.at_end else self.events()

    def evidence(self, endings: Collection[str] = ()) -> list[Node]:
        """What follows the bar, if there is one. `endings` are the options and words that may come after it."""
        if not self.accept("|", "given"):
            return []
        with self._within(endings=endings):
            return self.events()

    def event(self) -> Node:
        with self._within(in_event=True):
            start = self.next.start
            parts = [self._conjunction()]
            while self.accept("or"):
                parts.append(self._conjunction())
            return self._joined("or", start, parts)

    def arithmetic(self) -> Node:
        with self._within(in_event=False):
            return self._sum()

    def _joined(self, kind: str, start: int, parts: list[Node]) -> Node:
        return self.node(kind, start, *parts) if len(parts) > 1 else parts[0]

    def _conjunction(self) -> Node:
        start = self.next.start
        parts = [self._negation()]
        while self.at("and", "^", "\\"):
            sign = self.next
            if self.at("^") and self.ahead().kind == "number" and self.ahead(2).sign not in COMPARISONS:
                raise self.unexpected("`and` or `**`", "in an event, `^` between spaces means and; write X**2")
            if length := self._superscript_c_length():  # only the model can tell a complement from "and c"
                self.position += length
                parts.append(self.node("^c", sign.start))
                continue
            self.advance()
            part = self._negation()
            parts.append(self.node("not", sign.start, part) if sign.sign == "\\" else part)  # a difference of sets
        return self._joined("and", start, parts)

    def _negation(self) -> Node:
        start = self.next.start
        if self.accept("not"):
            with self._within():
                return self.node("not", start, self._negation())
        left = self._sum()
        if self._at_likelihood():
            self.advance()
            return self.node("likelihood", start, left, self.arithmetic())
        if left.kind == "probability" and self.accept("="):
            return self.node("jeffrey", start, left, self.arithmetic())
        links: list[Node] = []  # `1 < X < 4` is two comparisons
        while self.at(*COMPARISONS, "in") or (self.at("not") and self.ahead().sign == "in"):
            if links:
                self._refuse_caret_between_comparisons(left)
            negated = self.accept("not")
            sign = self.advance().sign
            right = self._sum()
            link = self.node(sign, left.span[0], left, right)
            links.append(self.node("not", start, link) if negated else link)
            left = right
        return self._joined("and", start, links or [left])

    def _refuse_caret_between_comparisons(self, middle: Node) -> None:
        """`X=1^0<Y` is either two comparisons, or a chain through the power 1^0."""
        if self.touches() and re.match(r"-?[0-9.]+\^[0-9]", middle.text):
            raise middle.error("this `^` could mean and, or a power", "write `and`, or `**`")

    def _sum(self) -> Node:
        start = self.next.start
        parts = [self._product()]
        while self.next.sign in ("+", "-"):
            sign = self.advance()
            if self._context.in_event and self.at(",", ")", "|", "}") and not self._at_absolute_value():  # as in 12+
                return self.node("name", start)
            part = self._product()
            parts.append(part if sign.sign == "+" else self.node("-", sign.start, part))
        return self._joined("sum", start, parts)

    def _product(self) -> Node:
        start = self.next.start
        parts = [self._signed()]
        while True:
            sign = self.next
            if self.accept("*"):
                parts.append(self._signed())
            elif self.accept("/", "//"):
                parts.append(self.node(sign.sign, sign.start, self._signed()))
                _refuse_fraction_of_percent(*parts[-2:])
            elif self.accept("%", "mod"):
                parts.append(self.node("mod", sign.start, self._signed()))
            elif self._at_juxtaposed_factor():
                self._refuse_after_division(parts)
                parts.append(self._signed())
            else:
                return self._joined("product", start, parts)

    def _refuse_after_division(self, parts: list[Node]) -> None:
        """Books read `x / P(a) P(b)` as one quotient, and Python's rule would multiply by P(b)."""
        *above, last = parts
        if last.kind != "/":
            return
        is_written_fraction = re.fullmatch(r"/[0-9]+", last.text) and above[-1].text.isdigit()  # as in 1/2 P(a)
        if not is_written_fraction or above[-1].span[1] != last.span[0] or self._touches_parameter():
            raise ProbError(
                "this factor could be above or below the fraction's line",
                "put brackets round the whole divisor, or write * before the factor",
                (last.span[0], self.next.end),
            )

    def _signed(self) -> Node:
        token = self.next
        if self.at("+", "-"):
            self.advance()
            with self._within():
                return self._with_sign(token, self._signed())
        atom = self._atom()
        if self._at_factorial():
            atom = self._factorial(token.start, atom)
        if self._at_superscript():
            exponent = self.node("number", self.advance().start)
            return self.node("power", token.start, atom, exponent._replace(text=lowered(exponent.text)))
        if self.accept(".."):
            with self._within():
                bounds = [atom] if self.at("]") else [atom, self._signed()]
            return self.node("range", token.start, *bounds)
        if self._at_power():
            self.advance()
            with self._within():
                return self.node("power", token.start, atom, self._signed())
        if self._at_percent(atom):
            self.advance()
            return self.node("percent", token.start, atom)
        return atom

    def _factorial(self, start: int, operand: Node) -> Node:
        self.advance()
        if self._at_factorial():
            raise self.unexpected("one `!`", "n!! has two meanings: write (n!)!, or the product n (n - 2) …")
        return self.node("factorial", start, operand)

    def _with_sign(self, sign: Token, operand: Node) -> Node:
        if operand.kind != "range":
            return self.node(sign.sign, sign.start, operand)
        low, *high = operand.parts  # in -3..3 the sign is the lower bound's
        signed_low = Node(sign.sign, sign.text + low.text, (sign.start, low.span[1]), (low,))
        return self.node("range", sign.start, signed_low, *high)

    def _atom(self) -> Node:
        self._split_superscript()
        token = self.next
        if self._at_probability():
            return self._probability()
        if self.at_statistic():
            return self._statistic()
        if self._at_parameter() or self._at_coefficient():
            token = self.advance()
            return self.node("number" if token.kind == "number" else "name", token.start)
        if self.accept(*_KINDS_OF_SIGNS):
            return self.node(_KINDS_OF_SIGNS[token.sign], token.start)
        if self.accept("√"):
            with self._within():
                return self.node("call", token.start, Node("name", "sqrt", (token.start, token.end)), self._atom())
        if self._at_absolute_value():
            return self._absolute_value()
        if token.sign in CLOSERS and not (token.sign == "<" and self._context.in_event):
            return self._bracketed()
        if token.kind == "string":
            return self._applied(Node("string", self.advance().text, (token.start, token.end)))
        if token.kind not in ("word", "number"):
            raise self.unexpected("a name or a number")
        node = self._name()
        return self._with_digit_groups(node) if node.kind == "number" else self._applied(node)

    def _absolute_value(self) -> Node:
        bar = self.advance()
        with self._within():
            inside = self._sum()
        self.expect("|")
        return self.node("call", bar.start, Node("name", "abs", (bar.start, bar.end)), inside)

    def _applied(self, name: Node) -> Node:
        """The name, or with the brackets that touch it a call or an index."""
        start = name.span[0]
        if not self.touches() and not (name.text == "do" and self.at("(")):
            return name
        if self.at("{") and name.text.endswith("_"):  # W_{t-1}
            return self.node("index", start, name._replace(text=name.text[:-1]), *self._items(self._argument))
        if self.at("["):
            return self.node("index", start, name, *self._items(self._argument))
        if self.at("("):
            call = self.node("call", start, name, *self._items(self._argument))
            return _as_remainder(call) if name.text.lower() == "mod" else call
        return name

    def _argument(self) -> Node:
        if self._context.in_event:
            return self.event()
        node = self.arithmetic()
        if node.kind == "name" and self.accept("="):
            return self.node("keyword", node.span[0], node, self.arithmetic())
        return node

    def _name(self) -> Node:
        """Words side by side are one name, as in `on time`."""
        words = [self.advance()]
        while self.next.kind in ("word", "number") and not self._ends_name():
            words.append(self.advance())
        kind = "number" if len(words) == 1 and words[0].kind == "number" else "name"
        return Node(kind, " ".join([word.text for word in words]), (words[0].start, words[-1].end))

    def _with_digit_groups(self, number: Node) -> Node:
        length = self._digit_groups_length(number)
        if not length:
            return number
        self.position += length
        node = self.node("number", number.span[0])
        return node._replace(text=node.text.replace(",", ""))

    def _probability(self) -> Node:
        name = self.advance()
        self.advance()
        with self._within(in_list=False, endings=(), in_statistic=False):
            left = self._side(self.events)
            if name.text == "joint" and self.at("|", "given"):
                raise self.unexpected("`)`", "a joint probability has no conditions: ask P(… | …)")
            right = self._side(self.evidence)
        self.expect(")")
        return self.node("joint" if name.text == "joint" else "probability", name.start, left, right)

    def _statistic(self) -> Node:
        name = self.advance()
        closer = CLOSERS[self.advance().sign]
        statistic = STATISTICS[name.text]
        sides: list[Node] = []
        if statistic != "MEU":  # which has only conditions
            with self._within(in_list=True, endings=(), in_statistic=statistic != "EU"):
                while not sides or self.accept(";"):
                    sides.append(self._side(self.events))
        with self._within(in_list=False, endings=(), in_statistic=False):
            if statistic == "MEU":
                self._skip_empty_set()
            lacks_bar = statistic == "MEU" and not self.at(closer, "|", "given")
            sides.append(self._side(self.events if lacks_bar else self.evidence))
        self.expect(closer)
        return self.node("statistic", name.start, Node("name", name.text, (name.start, name.end)), *sides)

    def _side(self, rule: Callable[[], list[Node]]) -> Node:
        return self.node("side", self.next.start, *rule())

    def _skip_empty_set(self) -> None:
        """As in MEU(∅), which is how CS188 writes that there is no evidence."""
        if self.at("{") and self.ahead().sign == "}":
            self.advance()
            self.advance()
        elif self.next.text == "∅":
            self.advance()

    def _bracketed(self) -> Node:
        token, in_event = self.next, self._context.in_event
        if token.sign != "(":
            return self.node("list", token.start, *self._items(self.list_item))
        items = self._items(self.event if in_event else self.arithmetic, in_list=self._context.in_list)
        node = items[0] if len(items) == 1 else self.node("and" if in_event else "list", token.start, *items)
        if in_event and self.next.text in _COMPLEMENT_MARKS and self.touches():
            self.advance()
            return self.node("complement", token.start, node)
        return node

    def list_item(self) -> Node:
        if self.next.kind == "number" and self.ahead().sign in (",", ">"):  # most of a model is these
            return self._atom()
        with self._within():
            return self._sum()

    def _items(self, item: Callable[[], Node], in_list: bool = True) -> list[Node]:
        closer = CLOSERS[self.advance().sign]
        with self._within(in_list=in_list, endings=()):
            items = [] if closer in "]}" and self.at(closer) else self.separated(item)
        if not self.accept(closer):
            raise self.unexpected(f"`,` or `{closer}`")
        return items


def _refuse_fraction_of_percent(above: Node, divisor: Node) -> None:
    """Books write half a per cent as 1/2%, which Python's rule would make 1 / 0.02."""
    if above.text.isdigit() and re.fullmatch(r"/[0-9]+ ?%", divisor.text):
        top, bottom = above.text, divisor.text.strip("/ %")
        raise ProbError(
            "the % could belong to the whole fraction, or to its divisor",
            f"write ({top}/{bottom})%, or {top}/({bottom}%)",
            (above.span[0], divisor.span[1]),
        )


def _as_remainder(call: Node) -> Node:
    """`mod(a, b)` is only another spelling of `a mod b`."""
    _, *arguments = call.parts
    if len(arguments) != 2:
        raise call.error("mod takes two arguments")
    dividend, divisor = arguments
    return call._replace(kind="product", parts=(dividend, call._replace(kind="mod", parts=(divisor,))))
