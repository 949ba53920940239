"""Seeded random GLSL, to hold against another implementation and against Tessera's own other builds.

A tame shader has one right picture: its floats stay small, and all that jumps, such as a branch or a `floor`, hangs on
numbers that every implementation computes exactly. A wild one also divides by zero, indexes out of bounds, makes NaNs,
and magnifies the last bit of any float. Only Tessera defines what that draws.
"""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

FLOATS = ["float", "vec2", "vec3", "vec4"]
VARIABLE_TYPES = [*FLOATS, "float", "int", "int", "uint", "bool", "ivec3", "uvec2", "mat2", "mat3", "Pair"]

# In a form, <name> is a random expression of that type, and T the type that is wanted. An `exact` is a float that is a
# small multiple of 1/8, an `index` is in 0..2 and a `count` in 0..15.
ANY_FLOAT = """
    (<T> + <T>) * 0.6 | (<T> - <T>) * 0.6 | <T> * <T> * 0.5 | <T> * <float> * 0.5 | <T> / (abs(<T>) + 1.0) | -<T>
    abs(<T>) - 1.0 | min(<T>, <T>) | max(<T>, <float>) | clamp(<T>, -0.75, 1.25) | mix(<T>, <T>, sin(<T>) * 0.5 + 0.5)
    smoothstep(-2.0, 1.5, <T>) | sin(<T> * 2.0) | cos(<T> + <exact>) | tan(sin(<T>)) | asin(sin(<T>) * 0.9)
    acos(cos(<T>) * 0.9) - 1.5 | atan(<T>) | atan(abs(<T>) + 0.5, <T>) - 1.5 | sinh(sin(<T>)) | cosh(sin(<T>)) - 1.0
    tanh(<T>) | asinh(<T>) | acosh(abs(<T>) + 1.5) - 1.0 | atanh(sin(<T>) * 0.8) | exp(sin(<T>)) - 1.0
    exp2(cos(<T>)) - 1.0 | log(abs(<T>) + 0.5) | log2(abs(<T>) + 0.5) | pow(abs(<T>) + 0.5, sin(<T>)) - 1.0
    sqrt(abs(<T>) + 0.25) | inversesqrt(abs(<T>) + 0.5) | radians(<T> * 50.0) | degrees(<T> * 0.02)
    fma(<T>, T(0.5), <T> * 0.5) | <bool> ? <T> : <T> | normalize(abs(<T>) + 0.5) | reflect(<T>, normalize(T(1.0)))
    refract(normalize(abs(<T>) + 0.5), -normalize(T(1.0)), 0.7) | faceforward(<T>, T(<exact>), T(1.0)) | T(<float>)
"""
FORMS = {
    "float": ANY_FLOAT + """
        dot(<vec3>, <vec3>) * 0.3 | length(<vec2>) - 1.0 | distance(<vec4>, <vec4>) * 0.4 | <vec4>[<index>] | <vec3>.z
        determinant(<mat2>) * 0.3 | determinant(<mat3>) * 0.2 | <mat3>[<index>][<index>] | <Pair>.weights[<index>]
        table[<index> + <index>] | kTable[<index> + <index>] | float(<bool>) | <exact> * 0.4 | ldexp(<float>, -<index>)
        float(<uint>) * 4e-10 | float(<int>) * 4e-10 | lamps[<index>].weights[1] | shared_float""",
    "vec2": ANY_FLOAT + """
        vec2(<float>, <float>) | <vec4>.wy | <mat2> * <vec2> * 0.4 | <vec2> * <mat2> * 0.4 | unpackUnorm2x16(<uint>)
        unpackSnorm2x16(<uint>) | unpackHalf2x16(<uint> & 0xbfffbfffu)
        mat3x2(<vec2>, <vec2>, <vec2>) * <vec3> * 0.3""",
    "vec3": ANY_FLOAT + """
        vec3(<vec2>, <float>) | <vec4>.zxx | cross(<vec3>, <vec3>) * 0.4 | <mat3> * <vec3> * 0.3 | <mat3>[<index>]
        tint
        mix(<vec3>, <vec3>, lessThan(<ivec3>, <ivec3>)) | <vec2> * mat3x2(<vec2>, <vec2>, <vec2>) * 0.4""",
    "vec4": ANY_FLOAT + """
        vec4(<float>, <vec3>) | <vec2>.xyyx | unpackUnorm4x8(<uint>) | unpackSnorm4x8(<uint>) | vec4(<mat2>)
        inverse(outerProduct(sin(<vec4>), cos(<vec4>)) + mat4(6.0)) * <vec4> * 4.0""",
    "mat2": """
        mat2(<vec2>, <vec2>) | mat2(<mat3>) | <mat2> * <mat2> * 0.3 | (<mat2> - <mat2>) * 0.6 | transpose(<mat2>)
        inverse(mat2(sin(<vec4>)) + mat2(3.0)) * 3.0 | turn""",
    "mat3": """
        mat3(<vec3>, <vec3>, <vec3>) | mat3(<float>) | outerProduct(<vec3>, <vec3>) * 0.5 | transpose(<mat3>)
        matrixCompMult(<mat3>, <mat3>) * 0.5 | <mat3> * <mat3> * 0.2 | mat3(<mat2>)
        inverse(outerProduct(sin(<vec3>), cos(<vec3>)) + mat3(5.0)) * 4.0""",
    "exact": """
        float((<int> & 63) - 32) * 0.125 | floor(<exact>) | ceil(<exact>) | trunc(<exact>) | roundEven(<exact>)
        fract(<exact>) | mod(<exact>, 0.5) | mod(<exact>, -2.0) | sign(<exact>) | step(<exact>, <exact>)""",
    "int": """
        <int> + <int> | <int> - <int> | <int> * <int> | <int> / (<count> + 1) | <int> / 8 | (<int> & 0xffffff) % 7
        -<int>
        <int> & <int> | <int> ^ <int> | ~<int> | <int> << <count> | <int> >> <count> | abs(<int> >> 1) | sign(<int>)
        min(<int>, <int>) | max(<int>, <int>) | clamp(<int>, -9, 900) | int(<uint>) | int(<exact> * 3.0) | int(<bool>)
        <bool> ? <int> : <int> | <ivec3>[<index>] | <Pair>.count | bitCount(<uint>) | findLSB(<int>) | findMSB(<int>)
        findMSB(<uint>) | bitfieldExtract(<int>, <count>, <count> + 1) | steps | shared_int""",
    "uint": """
        <uint> + <uint> | <uint> - <uint> | <uint> * 2654435761u | <uint> / (uint(<count>) + 1u) | <uint> % 1000u
        <uint> ^ <uint> | <uint> >> <count> | min(<uint>, <uint>) | max(<uint>, <uint>) | uint(<int>) | <uvec2>.y
        uint(abs(<exact>) * 9.0) | bitfieldReverse(<uint>) | bitfieldInsert(<uint>, <uint>, <count>, <count>)
        bitfieldExtract(<uint>, <count>, <count>) | floatBitsToUint(abs(<exact>))
        packHalf2x16(abs(vec2(<exact>, <exact>)))
        packUnorm4x8(unpackUnorm4x8(<uint>).yzwx) | packSnorm2x16(unpackSnorm2x16(<uint> & 0x7fff7fffu).yx)""",
    "ivec3": """
        ivec3(<int>, <int>, <int>) | <ivec3>.zxy + <int> | <ivec3> * <ivec3> | max(<ivec3>, <int>) | <ivec3> >> 2""",
    "uvec2": "uvec2(<uint>, <uint>) | <uvec2>.yx ^ <uvec2> | <uvec2> * 747796405u + 1u | uvec2(<ivec3>)",
    "bool": """
        <count> < <count> | <int> >= <int> | <uint> > <uint> | <index> == <index> | <index> != 1 | <exact> <= <exact>
        <exact> != <exact> | !<bool> | <bool> && <bool> | <bool> || <bool> | <bool> ^^ <bool> | <ivec3> == <ivec3>
        any(greaterThan(<uvec2>, <uvec2>)) | all(not(equal(<ivec3> & 3, ivec3(1)))) | flag != <bool>""",
    "Pair": "Pair(<int>, float[3](<float>, <float>, <float>)) | <bool> ? <Pair> : <Pair> | lamps[<index>]",
    "index": "(<int> & 0xffff) % 3",
    "count": "<int> & 15",
}
WILD_FORMS = {
    "float": """
        <float> / <float> | <float> * 1e20 | log(<float>) | sqrt(<float>) | pow(<float>, <float>) | asin(<float>)
        tan(<float> * 1e5) | exp(<float> * 50.0) | fract(sin(<float>) * 43758.5453) | uintBitsToFloat(<uint>)
        atan(<float>, <float>) | mod(<float>, <float>) | round(<float> * 9.0)
        dFdx(<float>) | fwidth(<float>) * 9.0""",
    "vec4": """
        texture(picture, <vec2>) | texture(picture, <vec2>, <float>) | textureLod(picture, <vec2>, <float> * 4.0)
        texelFetch(picture, <ivec3>.xy, <int>) | textureGrad(picture, <vec2>, <vec2>, <vec2>) | normalize(<vec4>)
        textureProjOffset(picture, <vec3>, ivec2(1, -2)) | dFdy(<vec4>)""",
    "mat3": "inverse(<mat3>)",
    "exact": "<float> | <float> * 5.0",
    "int": """
        <int> / <int> | <int> % <int> | int(<float> * 1e9) | floatBitsToInt(<float>) | textureSize(picture, <int>).x""",
    "uint": "<uint> / <uint> | uint(<float> * 1e9) | packHalf2x16(<vec2>)",
    "bool": "isnan(<float>) | isinf(<float>)",
    "index": "<int>",
    "count": "<int>",
}

PREAMBLE = """
#define HALVE(x) ((x) * 0.5)
struct Pair { int count; float weights[3]; };
uniform float table[5] = float[](0.5, -1.0, 0.25, 1.5, -0.125);
uniform Pair lamps[3] = Pair[](Pair(1, float[](0.1, 0.2, 0.3)), Pair(-7, float[](1.0, -1.0, 0.0)),
                               Pair(90, float[](-0.6, 0.7, 1.1)));
uniform vec3 tint = vec3(0.9, -0.4, 0.2);
uniform mat2 turn = mat2(0.8, 0.6, -0.6, 0.8);
uniform int steps = 3;
uniform bool flag = true;
const float kTable[5] = float[](1.0, 0.3, -0.7, -1.2, 0.6);
float shared_float = 0.5;
int shared_int = 11;
"""
# How each type is folded into `sum`, a vec2, and `hash`, a uint.
DIGESTS = {
    "float": "sum += vec2(@, -@);", "vec2": "sum += @;", "vec3": "sum += @.xy - @.zz;", "vec4": "sum += @.xy - @.zw;",
    "mat2": "sum += @[0] - @[1];", "mat3": "sum += (@ * vec3(0.5, -0.4, 0.3)).xy + vec2(0.3) * @[2].z;",
    "int": "hash = hash * 31u + uint(@);", "uint": "hash = hash * 31u + @;", "bool": "hash = hash * 31u + uint(@);",
    "ivec3": "hash = hash * 31u + uint(@.x + 3 * @.y + 5 * @.z);", "uvec2": "hash = hash * 31u + @.x + 3u * @.y;",
    "Pair": "hash += uint(@.count); sum += vec2(@.weights[0] - @.weights[2], @.weights[1]);",
}


def forms_in(text: str) -> list[str]:
    return [form for line in text.splitlines() if line.strip() for form in line.strip().split(" | ")]


@dataclass(frozen=True)
class Scope:
    variables: dict[str, str] = field(default_factory=dict)  # The type of each.
    fixed: frozenset[str] = frozenset()  # Those that count a loop's turns, and so may only be read.
    result: str = "void"
    in_loop: bool = False
    switches: int = 0  # How many lie between it and the innermost loop.
    may_discard: bool = False
    depth: int = 0

    def inner(self) -> "Scope":
        return replace(self, variables=dict(self.variables), depth=self.depth + 1)


class ShaderMaker(random.Random):
    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.is_wild = False
        self.has_pixels = True
        self.names = 0
        self.functions: list[tuple[str, str, list[tuple[str, str]]]] = []

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def leaf(self, kind: str, scope: Scope) -> str:
        known = [name for name, its_kind in scope.variables.items() if its_kind == kind]
        # GLSL refuses a constant index that is out of bounds, so a wild shader's integers are never constant.
        if known and self.random() < 0.85:
            return self.choice(known)
        if kind in ("int", "uint"):
            number = f"shared_int + {self.randint(-20, 200)}" if self.is_wild else self.randint(0, 99)
            return f"{kind}({number})"
        if kind == "float":
            return f"({self.uniform(-2, 2):.3f})"
        if kind == "bool":
            return self.choice(["true", "false"])
        return self.fill(f"({forms_in(FORMS[kind].replace(ANY_FLOAT, ''))[0]})", scope, 0)

    def fill(self, form: str, scope: Scope, depth: int) -> str:
        return re.sub(r"<(\w+)>", lambda match: self.expression(match[1], scope, depth), form)

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if kind in ("index", "count") and depth <= 0:
            return self.fill(f"({FORMS[kind]})", scope, 0)
        if depth <= 0 or (kind in VARIABLE_TYPES and self.random() < 0.2):
            return self.leaf(kind, scope)
        goes_wild = self.is_wild and kind in WILD_FORMS and self.random() < 0.3
        forms = forms_in(WILD_FORMS[kind] if goes_wild else FORMS[kind])
        form = self.choice([form for form in forms if self.has_pixels or not re.search("dFd|fwidth", form)])
        return "(" + self.fill(re.sub(r"\bT\b", kind, form), scope, depth - 1) + ")"

    def value(self, kind: str, scope: Scope) -> str:
        """It stays small however often it is fed back."""
        text = self.expression(kind, scope, self.randint(1, 3))
        if kind in FLOATS:
            return f"clamp({text}, -2.0, 2.0)" if not self.is_wild or self.random() < 0.7 else text
        if kind.startswith("mat"):
            return f"{kind}({', '.join(f'sin({text}[{column}])' for column in range(int(kind[-1])))})"
        return f"tame({text})" if kind == "Pair" else text

    def declaration(self, scope: Scope, kind: str = "") -> str:
        kind, name = kind or self.choice(VARIABLE_TYPES), self.name()
        text = f"{kind} {name} = {self.value(kind, scope)};"
        scope.variables[name] = kind
        return text

    def assignment(self, scope: Scope) -> str:
        name = self.choice([name for name in scope.variables if name not in scope.fixed])
        kind = scope.variables[name]
        places = [("@", kind), *{
            "vec3": [("@.zx", "vec2"), ("@[<index>]", "float")], "vec4": [("@.wxy", "vec3"), ("@[<index>]", "float")],
            "mat3": [("@[<index>]", "vec3"), ("@[<index>][<index>]", "float")], "ivec3": [("@[<index>]", "int")],
            "Pair": [("@.weights[<index>]", "float"), ("@.count", "int")],
            "float": [("shared_float", "float")], "int": [("shared_int", "int")],
        }.get(kind, [])]
        place, kind = self.choice(places)
        place = self.fill(place, scope, 1).replace("@", name)
        if kind in FLOATS and self.random() < 0.5:
            return f"{place} = HALVE({place} + {self.value(kind, scope)});"
        operator = self.choice(["=", "+=", "^=", "-="]) if kind in ("int", "uint") else "="
        return f"{place} {operator} {self.value(kind, scope)};"

    def call(self, scope: Scope) -> str:
        if not self.functions:
            return self.assignment(scope)
        function, result, parameters = self.choice(self.functions)
        lines, arguments = [], []
        for way, kind in parameters:
            if way != "in":
                lines.append(self.declaration(scope, kind))
            arguments.append(self.value(kind, scope) if way == "in" else list(scope.variables)[-1])
        name = self.name()
        scope.variables[name] = result
        return "\n".join([*lines, f"{result} {name} = {function}({', '.join(arguments)});"])

    def wide_arithmetic(self, scope: Scope) -> str:
        low, high = self.name(), self.name()
        form = self.choice([f"umulExtended(<uint>, <uint>, {high}, {low});",
                            f"{low} = uaddCarry(<uint>, <uint>, {high});",
                            f"{low} = usubBorrow(<uint>, <uint>, {high});",
                            f"{{ int a, b; imulExtended(<int>, <int>, a, b); {low} = uint(a); {high} = uint(b); }}",
                            f"{{ int e; {low} = uint(frexp(abs(<exact>) + 1.0, e) * 64.0); {high} = uint(e); }}",
                            f"{{ float w; {low} = uint(modf(abs(<exact>), w) * 8.0); {high} = uint(w); }}"])
        text = f"uint {low}, {high}; {self.fill(form, scope, 2)}"
        scope.variables.update({low: "uint", high: "uint"})
        return text

    def jump(self, scope: Scope) -> str:
        ways = ["break;"] if scope.in_loop else []
        # Mesa miscompiles a `continue` that leaves two switches: it draws another picture than for a `break` that
        # means the same, or never ends.
        ways += ["continue;"] if scope.in_loop and (self.is_wild or scope.switches < 2) else []
        if scope.result != "void":
            ways.append(f"return {self.value(scope.result, scope)};")
        if scope.may_discard and self.random() < 0.3:
            return self.fill("if (<count> == 5 && <bool>) discard;", scope, 2)
        return self.fill("if (<bool>) ", scope, 2) + self.choice(ways) if ways else self.assignment(scope)

    def branch(self, scope: Scope) -> str:
        otherwise = f" else {self.block(scope)}" if self.random() < 0.5 else ""
        return self.fill("if (<bool>) ", scope, 2) + self.block(scope) + otherwise

    def loop(self, scope: Scope) -> str:
        counter, bound = self.name(), self.name()
        inside = replace(scope, variables=scope.variables | {counter: "int"},
                         fixed=scope.fixed | {counter}, in_loop=True, switches=0)
        turns = self.fill(self.choice(["<int> & 3", "<int> & 3", "steps", "2"]), scope, 1)
        head = self.choice([f"for (; {counter} < {bound}; ++{counter}) @", f"while ({counter}++ < {bound}) @",
                            f"do @ while (++{counter} < {bound});",
                            f"for (;;) {{ if (++{counter} > {bound}) break; @ }}"])
        return f"int {counter} = 0, {bound} = {turns};\n" + head.replace("@", self.block(inside))

    def switch(self, scope: Scope) -> str:
        labels = self.sample(["case 0:", "case 1:", "case 2: case 5:", "case 3:", "default:"], 3)
        inside = replace(scope, switches=scope.switches + 1)
        cases = [f"{label} {self.block(inside)} {self.choice(['break;', 'break;', ''])}" for label in labels]
        return self.fill("switch (<int> & 7) {\n", scope, 1) + "\n".join(cases) + "\n}"

    def statements(self, scope: Scope, count: int) -> str:
        makers: list[Callable[[Scope], str]] = [self.declaration, *[self.assignment] * 3, self.jump, self.call]
        makers += [self.branch, self.loop, self.loop, self.switch, self.wide_arithmetic] if scope.depth < 3 else []
        return "\n".join(self.choice(makers)(scope) for _ in range(count))

    def block(self, scope: Scope) -> str:
        return "{\n" + self.statements(scope.inner(), self.randint(1, 3)) + "\n}"

    def function(self) -> str:
        name, result = self.name(), self.choice(VARIABLE_TYPES)
        parameters = [("in", "int")] + [(self.choice(["in", "inout"]), self.choice(VARIABLE_TYPES)) for _ in range(2)]
        scope = Scope({self.name(): kind for _, kind in parameters}, result=result, depth=2)
        head = ", ".join(f"{way} {kind} {own}" for (way, kind), own in zip(parameters, scope.variables))
        body = self.statements(scope, 3)
        text = f"{result} {name}({head}) {{\n{body}\nreturn {self.value(result, scope)};\n}}"
        self.functions.append((name, result, parameters))
        return text

    def body(self, start: dict[str, tuple[str, str]], count: int, may_discard: bool = False) -> str:
        """Statements that leave a vec3 `result` in 0..1. `start` has the type and the value of the first variables."""
        scope = Scope({name: kind for name, (kind, _) in start.items()}, may_discard=may_discard)
        lines = [f"{kind} {name} = {value};" for name, (kind, value) in start.items()]
        lines += [self.declaration(scope) for _ in range(count // 2)]
        lines += [self.statements(scope, count), "vec2 sum = vec2(shared_float); uint hash = uint(shared_int);"]
        lines += [DIGESTS[kind].replace("@", name) for name, kind in scope.variables.items()]
        lines.append("hash = (hash ^ hash >> 15) * 2246822519u;")
        return "\n".join([*lines, "vec3 result = vec3(sin(sum) * 0.4 + 0.55, float(hash >> 24) / 255.0);"])

    def head(self, functions: int) -> list[str]:
        tame = ("Pair tame(Pair p) { for (int i = 0; i < p.weights.length(); ++i) p.weights[i] = sin(p.weights[i]); "
                "return p; }")
        return [PREAMBLE, tame, *(self.function() for _ in range(functions))]

    def tame_shader(self) -> str:
        """A `surface` that reads only `f.pixel` and `f.uv`, and writes `s.color`."""
        start = {"x": ("int", "int(f.pixel.x)"), "y": ("int", "int(f.pixel.y) * 5 - 60"),
                 "uv": ("vec2", "f.uv * 2.0 - 1.0"),
                 "seed": ("uint", "uint(x * 7919 + y) * 2654435761u"), "slope": ("float", "uv.x - uv.y")}
        return "\n".join([*self.head(2), "void surface(Fragment f, inout Surface s) {", self.body(start, 8, True),
                          "s.color = result;", "}", ""])

    def wild_shader(self) -> str:
        """Any of the three functions. Its one uniform with no value is the sampler `picture`."""
        self.is_wild, self.has_pixels = True, False
        lines = ["uniform sampler2D picture;", *self.head(1)]
        if self.random() < 0.3:
            start = {"p": ("vec3", "v.position"), "uv": ("vec2", "v.uv + v.time"), "x": ("int", "int(p.x * 50.0)")}
            change = self.choice(["", "v.normal += result;", "v.uv = result.xy;"])
            lines += ["void vertex(inout Vertex v) {", self.body(start, 2), f"v.position += result * 0.2; {change}",
                      "}"]
        self.has_pixels = True
        fragment = {"x": ("int", "int(f.pixel.x + f.pixel.y * float(f.front))"),
                    "uv": ("vec2", "f.uv + f.uv2 * f.depth"),
                    "p": ("vec3", self.choice(["f.position", "f.local_position", "f.normal * f.view"])),
                    "c": ("vec4", self.choice(["f.color", "vec4(s.color, s.alpha)", "vec4(s.normal, s.roughness)"]))}
        members = ["color = result", "alpha = result.z", "normal += result - 0.5", "emissive = result * 0.2",
                   "specular = result", "shininess = result.x * 50.0", "metallic = result.y", "roughness = result.x"]
        lines += ["void surface(Fragment f, inout Surface s) {", self.body(fragment, 3, True),
                  *(f"s.{member};" for member in self.sample(members, 3)), "}"]
        if self.random() < 0.4:
            start = fragment | {"facing": ("float", "dot(s.normal, l.direction)"),
                                "own": ("vec3", "s.specular + l.color")}
            lines += ["vec3 light(Fragment f, Surface s, Light l) {", self.body(start, 2),
                      "return result * l.color;", "}"]
        return "\n".join([*lines, ""])
