//! The quiet lines under a hidden type, worded once for the hover and for `reveal`.

use opaque_insight::{
    AsyncCode, AtAwait, AutoTrait, Captures, Closure, FuturePart, Hidden, Holds, Link, Opaque, Remark, Size, SizePart,
    Span,
};

/// A list longer than this ends with a count of the rest.
const LONGEST_LIST: usize = 8;

/// One line. It starts in lower case, as rustc's notes do.
#[derive(Debug, Default)]
pub struct Fact {
    /// How far it is indented under the line that it details.
    pub depth: usize,
    pub parts: Vec<Part>,
}

#[derive(Debug)]
pub enum Part {
    /// Plain text, with code between backticks.
    Prose(String),
    Code(String),
    /// Code that leads to its definition.
    Link(Link),
    /// A place, shown as its file and line.
    Position(Span),
}

/// What there is to say about `opaque`, besides its hidden type and where that is defined.
pub fn facts(opaque: &Opaque) -> Vec<Fact> {
    let mut facts = Vec::new();
    facts.extend(opaque.other_solver.iter().map(|difference| Fact::default().prose(difference)));
    facts.extend(capped(
        opaque
            .impls
            .iter()
            .map(|of_impl| Fact::default().prose("for ").link(&of_impl.self_type).prose(": ").hidden(&of_impl.hidden)),
    ));
    facts.extend(capped(opaque.layers.iter().map(|layer| {
        let fact = Fact::at_depth(layer.depth.saturating_sub(1)).code(&layer.declared);
        fact.prose(" from ").link(&layer.owner).prose(" is ").hidden(&layer.hidden)
    })));
    facts.extend(capped(opaque.closures.iter().map(closure)));
    facts.extend(captures(&opaque.captures));
    facts.extend(auto_traits(&opaque.auto_traits));
    facts.extend(opaque.size.iter().flat_map(size));
    facts
}

pub fn of_async_code(code: &AsyncCode) -> Vec<Fact> {
    let holding = (!code.captures.is_empty()).then(|| Fact::default().prose("holds ").codes(&code.captures));
    holding.into_iter().chain(auto_traits(&code.auto_traits)).chain(code.size.iter().flat_map(size)).collect()
}

/// "the future of `serve` awaits the future of `read`, holding 1049 of its 1056 bytes"
pub fn await_heading(at: &AtAwait) -> Fact {
    let fact = Fact::default().prose(&super::capitalized(&at.future));
    let holding = match (at.state.bytes, at.future_bytes) {
        (Some(held), Some(whole)) => format!(", holding {held} of its {}", super::bytes(whole)),
        (Some(held), None) => format!(", holding {}", super::bytes(held)),
        (None, _) => String::new(),
    };
    match &at.unknown {
        Some(why) => fact.prose(" stops here. What it holds is unknown, because ").remark(why),
        None => fact.prose(&format!(" {}{holding}", at.state.what.text)),
    }
}

/// `None` if it is not known, or nothing is dropped.
pub fn cancellation(at: &AtAwait) -> Option<Fact> {
    let fact = Fact::default().prose("If it is cancelled here, it drops, in this order: ");
    (!at.dropped.is_empty()).then(|| fact.prose(&at.dropped.join(", ")))
}

pub fn part(part: &FuturePart) -> Fact {
    let mut fact = Fact::default().prose(&part.what.text);
    if let Some(ty) = &part.ty {
        fact = fact.prose(": ").code(ty);
    }
    let details = part.bytes.map(super::bytes).into_iter().chain(part.remarks.iter().cloned());
    let text =
        String::from_iter(details.enumerate().map(|(nth, it)| format!("{}{it}", if nth == 0 { ", " } else { "; " })));
    fact.remark(&Remark { text, span: part.what.span.clone() })
}

fn size(size: &Size) -> Vec<Fact> {
    let fact = Fact::default();
    match size {
        Size::DependsOn(param) => vec![fact.prose("its size depends on ").code(param)],
        Size::Unknown(why) => vec![fact.prose("size unknown: ").remark(why)],
        Size::Known { bytes, largest_at, parts } => {
            let fact = fact.prose(&format!("takes {}", super::prose::bytes(*bytes)));
            let whole = match largest_at {
                Some(span) => fact.prose(", most at the await on ").place(span),
                None => fact,
            };
            let part = |it: &SizePart| Fact::at_depth(it.depth + 1).prose(&format!("{}: ", it.bytes)).remark(&it.what);
            [whole].into_iter().chain(parts.iter().map(part)).collect()
        }
    }
}

/// "defined at lib.rs:8", unless the opaque has no defining use.
pub fn origin(opaque: &Opaque) -> Option<Fact> {
    let fact = Fact::default().prose("defined at ");
    (!opaque.defining_uses.is_empty()).then(|| fact.list(&opaque.defining_uses, |fact, site| fact.place(&site.span)))
}

fn closure(closure: &Closure) -> Fact {
    let fact = Fact::default().link(&closure.name).prose(" is ").code(&closure.signature);
    if closure.captures.is_empty() { fact } else { fact.prose(", holding ").codes(&closure.captures) }
}

fn captures(captures: &Captures) -> Vec<Fact> {
    let mut facts = Vec::new();
    if !captures.captured.is_empty() {
        let fact = Fact::default().prose("captures ").codes(&captures.captured);
        facts.push(match &captures.used {
            Some(used) if used.is_empty() => fact.prose("; the hidden type uses none"),
            Some(used) if used.len() < captures.captured.len() => {
                fact.prose("; the hidden type uses only ").codes(used)
            }
            _ => fact,
        });
    }
    let depth = facts.len();
    facts.extend(captures.notes.iter().map(|note| Fact::at_depth(depth).prose(note)));
    facts
}

/// Traits with the same answer share a line.
fn auto_traits(traits: &[AutoTrait]) -> Vec<Fact> {
    let mut groups: Vec<(&Holds, Vec<String>)> = Vec::new();
    for auto_trait in traits {
        match groups.iter_mut().find(|(holds, _)| **holds == auto_trait.holds) {
            Some((_, names)) => names.push(auto_trait.name.clone()),
            None => groups.push((&auto_trait.holds, vec![auto_trait.name.clone()])),
        }
    }
    let mut facts = Vec::new();
    for (holds, names) in groups {
        let fact = Fact::default();
        match holds {
            Holds::Yes => facts.push(fact.prose("is ").codes(&names)),
            Holds::When(bounds) => facts.push(fact.prose("is ").codes(&names).prose(" when ").codes(bounds)),
            Holds::Unknown(why) => facts.push(fact.codes(&names).prose(" unknown: ").prose(why)),
            Holds::No(steps) => {
                let fact = fact.prose("is not ").codes(&names);
                if let [culprit] = &steps[..] {
                    facts.push(fact.prose(": ").remark(culprit));
                } else {
                    facts.push(fact);
                    facts.extend(steps.iter().map(|step| Fact::at_depth(1).remark(step)));
                }
            }
        }
    }
    for leaked in traits.iter().filter(|leaked| !leaked.is_promised && !leaked.relied_on_at.is_empty()) {
        let fact = Fact::default().prose("callers rely on ").code(&leaked.name);
        facts.push(fact.prose(", which the bounds do not promise, at ").list(&leaked.relied_on_at, Fact::place));
    }
    facts
}

fn capped(facts: impl ExactSizeIterator<Item = Fact>) -> impl Iterator<Item = Fact> {
    let rest = facts.len().saturating_sub(LONGEST_LIST);
    facts.take(LONGEST_LIST).chain((rest > 0).then(|| Fact::default().prose(&format!("and {rest} more"))))
}

impl Fact {
    fn at_depth(depth: usize) -> Self {
        Self { depth, parts: Vec::new() }
    }

    pub fn prose(self, prose: &str) -> Self {
        self.with(Part::Prose(prose.to_owned()))
    }

    pub fn code(self, code: &str) -> Self {
        self.with(Part::Code(one_line(code)))
    }

    pub fn link(self, link: &Link) -> Self {
        self.with(Part::Link(link.clone()))
    }

    pub fn place(self, span: &Span) -> Self {
        self.with(Part::Position(span.clone()))
    }

    pub fn remark(self, remark: &Remark) -> Self {
        let fact = self.prose(&remark.text);
        match &remark.span {
            Some(span) => fact.prose(" (").place(span).prose(")"),
            None => fact,
        }
    }

    pub fn list<T>(mut self, items: &[T], add: impl Fn(Self, &T) -> Self) -> Self {
        for (index, item) in items.iter().take(LONGEST_LIST).enumerate() {
            self = add(if index == 0 { self } else { self.prose(", ") }, item);
        }
        match items.len().saturating_sub(LONGEST_LIST) {
            0 => self,
            rest => self.prose(&format!(" and {rest} more")),
        }
    }

    fn codes(self, codes: &[String]) -> Self {
        self.list(codes, |fact, code| fact.code(code))
    }

    fn hidden(self, hidden: &Hidden) -> Self {
        match hidden {
            Hidden::Known(known) if known.is_cut_short => self.code(&known.pretty).prose(" (cut short)"),
            Hidden::Known(known) => self.code(&known.pretty),
            Hidden::PerImpl => self.prose("chosen by each impl"),
            Hidden::Unknown(why) => self.prose("unknown: ").remark(why),
        }
    }

    fn with(mut self, part: Part) -> Self {
        self.parts.push(part);
        self
    }

    /// As plain text, with code between backticks.
    pub fn plain(&self, place: impl Fn(&Span) -> String) -> String {
        let part = |part: &Part| match part {
            Part::Prose(prose) => prose.clone(),
            Part::Code(code) | Part::Link(Link { name: code, .. }) => format!("`{code}`"),
            Part::Position(span) => place(span),
        };
        self.parts.iter().map(part).collect()
    }
}

/// Undoes rustfmt's wrapping of a type.
fn one_line(wrapped: &str) -> String {
    let mut joined = String::new();
    for line in wrapped.lines().map(str::trim) {
        if line.starts_with(['>', ')', ']']) {
            joined.truncate(joined.trim_end_matches(',').len());
        } else if !joined.is_empty() && !joined.ends_with(['<', '(', '[']) {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_type_goes_back_on_one_line() {
        let wrapped = "Map<\n    Zip<\n        A,\n        (B,),\n    >,\n    F,\n>";
        assert_eq!(one_line(wrapped), "Map<Zip<A, (B,)>, F>");
    }

    #[test]
    fn a_long_list_counts_its_rest() {
        let names: Vec<String> = ('a'..='j').map(String::from).collect();
        let text = Fact::default().codes(&names).plain(|_| String::new());
        assert_eq!(text, "`a`, `b`, `c`, `d`, `e`, `f`, `g`, `h` and 2 more");
    }
}
