//! Seeded programs with opaque types, for comparing the engine with rustc.
//!
//! A hidden type is picked first and an expression is built to have it, so each program is well typed once its
//! opaques are revealed. Functions also call themselves in ways on which the solvers may disagree.

use std::fmt;

use fastrand::Rng;

const PRELUDE: &str = "\
//@ edition: 2024
use std::fmt::Debug;

#[derive(Clone, Debug)]
pub struct Wrap<T> {
    inner: T,
}

fn same<T>(value: T) -> T {
    value
}

fn needs_debug(_: impl Debug) {}

fn needs_send(_: impl Send) {}
";

/// Every function has these parameters, so any expression may use them and call any earlier function.
const SIGNATURE: &str = "<'a, T: Clone + Debug + Send>(text: &'a str, item: T, n: u32)";
const ARGUMENTS: &str = "(text, item.clone(), n)";
const DEPTH: u32 = 3;

/// A program of edition 2024 that depends on `seed` alone.
pub fn generated_program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), functions: Vec::new() };
    let count = generator.rng.u32(2..=5);
    (0..count).fold(PRELUDE.to_owned(), |program, _| program + "\n" + &generator.function())
}

/// A type that is `Clone`, `Debug` and `Send`.
#[derive(Clone, PartialEq)]
enum Ty {
    /// A name, and expressions of that type.
    Leaf(&'static str, &'static [&'static str]),
    Pair(Box<Ty>, Box<Ty>),
    Applied(Constructor, Box<Ty>),
    /// The opaque of the earlier function with this index.
    Opaque(usize),
}

const LEAVES: [Ty; 8] = [
    Ty::Leaf("u32", &["n", "(n + 1)", "n.pow(2)", "(text.len() as u32)"]),
    Ty::Leaf("usize", &["text.len()", "text.chars().count()"]),
    Ty::Leaf("i64", &["(-7i64)", "i64::from(n)"]),
    Ty::Leaf("bool", &["true", "(n > 3)", "text.is_empty()"]),
    Ty::Leaf("char", &["'x'", "text.chars().next().unwrap_or('?')"]),
    Ty::Leaf("String", &["text.to_owned()", "n.to_string()", "format!(\"{n}\")"]),
    Ty::Leaf("&'a str", &["text", "text.trim()", "(&text[1..])"]),
    Ty::Leaf("T", &["item.clone()", "T::clone(&item)"]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Constructor {
    Option,
    Vec,
    Box,
    Wrap,
}

/// What a function's opaque promises, and the type of the values it is about.
#[derive(Clone)]
enum Promise {
    Value(Ty),
    Iterator(Ty),
    Closure(Ty),
    Future(Ty),
}

struct Generator {
    rng: Rng,
    functions: Vec<Promise>,
}

impl Generator {
    fn function(&mut self) -> String {
        let promise = match self.rng.u32(..6) {
            0 | 1 => Promise::Iterator(self.ty(1, false)),
            2 => Promise::Closure(self.ty(1, false)),
            3 if self.rng.bool() => Promise::Future(self.ty(1, false)),
            _ => Promise::Value(self.ty(2, true)),
        };
        let (bounds, result) = match &promise {
            Promise::Value(ty) => ("Clone + Debug".to_owned(), self.expression(ty, DEPTH)),
            Promise::Iterator(ty) => (format!("Iterator<Item = {ty}>"), self.iterator(ty, DEPTH)),
            Promise::Closure(ty) => (format!("Fn(u32) -> {ty}"), format!("move |n| {}", self.expression(ty, DEPTH))),
            Promise::Future(ty) => {
                (format!("Future<Output = {ty}>"), format!("async move {{ {} }}", self.expression(ty, DEPTH)))
            }
        };
        let name = format!("f{}", self.functions.len());
        let recursion = self.recursive_use(&format!("{name}{ARGUMENTS}"), &promise);
        let body = match self.rng.u32(..4) {
            0 => format!("if n > 9 {{ {recursion} }}\n    {result}"),
            1 if matches!(promise, Promise::Value(_)) => {
                format!("if n == 0 {{ return {result}; }}\n    {recursion}\n    {name}{ARGUMENTS}")
            }
            _ => result,
        };
        self.functions.push(promise);
        format!("pub fn {name}{SIGNATURE} -> impl {bounds} {{\n    {body}\n}}\n")
    }

    /// A statement that uses a function's result inside that function.
    fn recursive_use(&mut self, call: &str, promise: &Promise) -> String {
        let mut uses = vec![format!("let _ = {call};"), format!("drop(same({call}));")];
        // The old solver always rejects this one, and a rejected program shows no hidden type.
        uses.extend((self.rng.u32(..4) == 0).then(|| format!("needs_send({call});")));
        uses.extend(match promise {
            Promise::Value(ty) => [format!("let _: {ty} = {call};"), format!("needs_debug({call}.clone());")],
            Promise::Iterator(_) => [format!("for _ in {call} {{}}"), format!("{call}.count();")],
            Promise::Closure(ty) => [format!("let _: {ty} = {call}(1);"), format!("Some(n).map({call});")],
            Promise::Future(_) => [format!("let _ = Box::pin({call});"), format!("let _ = Some(&{call});")],
        });
        self.pick(uses)
    }

    fn ty(&mut self, depth: u32, may_be_opaque: bool) -> Ty {
        let opaques = self.functions_where(|promise| may_be_opaque && matches!(promise, Promise::Value(_)));
        let inner = |this: &mut Self| Box::new(this.ty(depth - 1, may_be_opaque));
        match self.rng.u32(..6) {
            0 if !opaques.is_empty() => Ty::Opaque(self.pick(opaques)),
            1 if depth > 0 => Ty::Pair(inner(self), inner(self)),
            2 | 3 if depth > 0 => {
                let constructor =
                    self.pick([Constructor::Option, Constructor::Vec, Constructor::Box, Constructor::Wrap]);
                Ty::Applied(constructor, inner(self))
            }
            _ => self.pick(LEAVES),
        }
    }

    /// An expression of type `ty` that can stand as an operand or a receiver.
    fn expression(&mut self, ty: &Ty, depth: u32) -> String {
        if depth == 0 {
            return self.constructed(ty, 0);
        }
        let closures = self.functions_where(|promise| matches!(promise, Promise::Closure(result) if result == ty));
        let inner = |this: &mut Self| this.expression(ty, depth - 1);
        match self.rng.u32(..16) {
            0 => format!("(if n % 2 == 0 {{ {} }} else {{ {} }})", inner(self), inner(self)),
            1 => format!("(match n {{ 0 => {}, 1..=4 => panic!(), _ => {} }})", inner(self), inner(self)),
            2 => format!("({{ let (kept, _) = ({}, n); kept }})", inner(self)),
            3 => format!("same({})", inner(self)),
            4 => format!("(|| {})()", inner(self)),
            5 => format!("(loop {{ break {}; }})", inner(self)),
            6 => format!("(Wrap {{ inner: {} }}).inner", inner(self)),
            7 => format!("Some({}).unwrap()", inner(self)),
            8 => format!("(*Box::new({}))", inner(self)),
            9 => format!("{}.next().unwrap()", self.iterator(ty, depth - 1)),
            10 | 11 if !closures.is_empty() => format!("f{}{ARGUMENTS}(n)", self.pick(closures)),
            _ => self.constructed(ty, depth - 1),
        }
    }

    fn constructed(&mut self, ty: &Ty, depth: u32) -> String {
        match ty {
            Ty::Leaf(_, expressions) => self.pick(expressions.iter()).to_string(),
            Ty::Pair(left, right) => format!("({}, {})", self.expression(left, depth), self.expression(right, depth)),
            Ty::Applied(Constructor::Vec, element) if self.rng.bool() => {
                format!("{}.collect::<Vec<_>>()", self.iterator(element, depth))
            }
            Ty::Applied(constructor, argument) => {
                let argument = self.expression(argument, depth);
                match constructor {
                    Constructor::Option => format!("Some({argument})"),
                    Constructor::Vec => format!("vec![{argument}]"),
                    Constructor::Box => format!("Box::new({argument})"),
                    Constructor::Wrap => format!("(Wrap {{ inner: {argument} }})"),
                }
            }
            Ty::Opaque(index) => format!("f{index}{ARGUMENTS}"),
        }
    }

    /// An iterator over `item` that borrows no local.
    fn iterator(&mut self, item: &Ty, depth: u32) -> String {
        let earlier = self.functions_where(|promise| matches!(promise, Promise::Iterator(yielded) if yielded == item));
        let less = depth.saturating_sub(1);
        match self.rng.u32(if depth == 0 { 0..4 } else { 0..9 }) {
            0 if !earlier.is_empty() => format!("f{}{ARGUMENTS}", self.pick(earlier)),
            0 | 1 => format!("std::iter::once({})", self.expression(item, less)),
            2 => format!("vec![{}].into_iter()", self.expression(item, less)),
            3 => format!("[{}, {}].into_iter()", self.expression(item, less), self.expression(item, less)),
            4 => format!("{}.chain({})", self.iterator(item, less), self.iterator(item, less)),
            5 => format!("{}.filter(move |_| n > 1)", self.iterator(item, less)),
            6 => format!(
                "{}.{}",
                self.iterator(item, less),
                self.pick(["take(2)", "skip(1)", "peekable()", "map(same)"])
            ),
            _ => {
                let source = self.pick(["(0..n)", "text.chars()", "text.lines()"]);
                format!("{source}.map({{ let item = item.clone(); move |_| {} }})", self.expression(item, less))
            }
        }
    }

    fn functions_where(&self, wanted: impl Fn(&Promise) -> bool) -> Vec<usize> {
        (0..self.functions.len()).filter(|&index| wanted(&self.functions[index])).collect()
    }

    /// Draws a `u32`, so that a seed means the same program on every platform.
    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> T {
        let mut choices: Vec<T> = choices.into_iter().collect();
        choices.swap_remove(self.rng.u32(..choices.len() as u32) as usize)
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Leaf(name, _) => f.write_str(name),
            Ty::Pair(left, right) => write!(f, "({left}, {right})"),
            Ty::Applied(constructor, argument) => write!(f, "{constructor:?}<{argument}>"),
            Ty::Opaque(_) => f.write_str("_"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_seed_names_one_program() {
        let programs: HashSet<_> = (0..50).chain(0..50).map(generated_program).collect();
        assert_eq!(programs.len(), 50);
    }
}
