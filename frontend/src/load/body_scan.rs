//! Tells from a body's tokens whether it may declare an impl that counts outside it. An impl counts wherever it stands,
//! but lowering every body to find the few that have one would cost more than any question.

use std::ops::Range;

use ra_ap_base_db::SourceDatabase;
use ra_ap_hir_expand::HirFileId;
use ra_ap_span::ErasedFileAstId;
use ra_ap_syntax::{AstNode, SyntaxKind, SyntaxNode, WalkEvent, ast};
use rustc_hash::FxHashMap;

/// The macros and attributes of the language and its prelude. None writes an impl, but for the type that it is on.
const BUILT_IN: &str = "allow assert assert_eq assert_ne cfg cfg_attr Clone cold concat Copy dbg Debug debug_assert \
    debug_assert_eq debug_assert_ne Default deny derive doc env eprint eprintln Eq expect format format_args Hash inline \
    line matches must_use Ord panic PartialEq PartialOrd print println repr stringify todo track_caller try unimplemented \
    unreachable vec warn write writeln";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scan {
    /// An impl whose trait and type are both from outside, or an alias for an `impl Trait`.
    pub has_impl: bool,
    pub macros: Vec<MacroUse>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MacroUse {
    pub path: Vec<String>,
    pub kind: UseKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UseKind {
    /// A call where an item can stand.
    Statement,
    Expression,
    /// Or a derive.
    Attribute,
}

impl Scan {
    /// Each word is a name, a literal or one character of punctuation.
    pub(crate) fn of(words: &[&str]) -> Scan {
        let mut scan = Scan::default();
        let mut declared = None;
        for (at, &word) in words.iter().enumerate() {
            let (before, after) = (&words[..at], &words[at + 1..]);
            match word {
                "impl" if !is_in_signature(before) => {
                    let declared = declared.get_or_insert_with(|| declarations(words));
                    let is_local = |name| declared.iter().any(|(it, scope)| *it == name && scope.contains(&at));
                    scan.has_impl |= before.last() == Some(&"=") || !names_in_header(after).any(is_local);
                }
                "!" if matches!(after.first(), Some(&("(" | "[" | "{"))) => {
                    let path = path_at_end(before);
                    let is_statement =
                        matches!(before[..at - path.len()].last(), None | Some(&("{" | "}" | ";" | "]")));
                    scan.add(path, if is_statement { UseKind::Statement } else { UseKind::Expression });
                }
                "[" if before.last() == Some(&"#") => scan.add_attribute(after),
                _ => {}
            }
        }
        scan
    }

    pub(crate) fn of_syntax(node: &SyntaxNode) -> Scan {
        let tokens = node.descendants_with_tokens().filter_map(|element| element.into_token());
        let tokens = Vec::from_iter(tokens.filter(|token| !token.kind().is_trivia()));
        let mut words = Vec::with_capacity(tokens.len());
        for token in &tokens {
            match token.text() {
                text if token.kind().is_punct() => words.extend(text.split_inclusive(|_| true)),
                text => words.push(text),
            }
        }
        Scan::of(&words)
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.has_impl && self.macros.is_empty()
    }

    fn add_attribute(&mut self, inside: &[&str]) {
        let inside = inside.split(|&word| word == "]").next().unwrap_or_default();
        let name = inside.split(|&word| matches!(word, "(" | "=")).next().unwrap_or_default();
        if !matches!(name, ["derive"] | ["cfg_attr"]) {
            return self.add(path_at_end(name), UseKind::Attribute);
        }
        for entry in inside.split(|&word| matches!(word, "(" | "," | ")")) {
            self.add(path_at_end(entry), UseKind::Attribute);
        }
    }

    fn add(&mut self, path: &[&str], kind: UseKind) {
        let is_keyword = |word| SyntaxKind::from_keyword(word, ra_ap_span::Edition::Edition2018).is_some();
        if path.last().is_none_or(|&name| is_keyword(name)) || BUILT_IN.split(' ').any(|name| path == [name]) {
            return;
        }
        let names = path.iter().filter(|word| is_name(word)).map(|name| name.trim_start_matches("r#").to_owned());
        let found = MacroUse { path: names.collect(), kind };
        if !self.macros.contains(&found) {
            self.macros.push(found);
        }
    }

    fn extend(&mut self, other: &Scan) {
        self.has_impl |= other.has_impl;
        let new = Vec::from_iter(other.macros.iter().filter(|it| !self.macros.contains(it)).cloned());
        self.macros.extend(new);
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| it.is_alphabetic() || it == '_') && !word.ends_with(['"', '\''])
}

/// Whether an `impl` after these words is surely the type of a parameter or a result.
fn is_in_signature(before: &[&str]) -> bool {
    matches!(before, [.., ":" | "&" | "mut"] | [.., "-", ">"])
}

/// With its `::` and `$`.
fn path_at_end<'a, 'w>(words: &'a [&'w str]) -> &'a [&'w str] {
    let mut start = match words {
        [.., last] if is_name(last) => words.len() - 1,
        _ => return &[],
    };
    loop {
        start -= match words[..start] {
            [.., name, ":", ":"] if is_name(name) => 3,
            [.., ":", ":"] => 2,
            [.., "$"] => 1,
            _ => return &words[start..],
        };
    }
}

/// The types and traits, each with the brackets that it stands in.
fn declarations<'w>(words: &[&'w str]) -> Vec<(&'w str, Range<usize>)> {
    let (mut found, mut open) = (Vec::<(&str, Range<usize>)>::new(), vec![0]);
    for (at, &word) in words.iter().enumerate() {
        match word {
            "(" | "[" | "{" => open.push(at),
            ")" | "]" | "}" if open.len() > 1 => {
                let start = open.pop();
                found.iter_mut().filter(|(_, scope)| Some(scope.start) == start).for_each(|(_, scope)| scope.end = at);
            }
            "struct" | "enum" | "union" | "trait" => {
                let name = words[at + 1..].iter().find(|&&word| word != "$");
                found.extend(name.map(|&name| (name, open[open.len() - 1]..words.len())));
            }
            _ => {}
        }
    }
    found
}

/// The outermost names of an impl's trait and type, where each is a name alone.
fn names_in_header<'w>(header: &[&'w str]) -> impl Iterator<Item = &'w str> {
    let (mut outer, mut depth, mut previous) = (Vec::new(), 0_usize, "");
    for &word in header.iter().take_while(|word| !matches!(**word, "{" | ";" | "where")) {
        match word {
            "<" => depth += 1,
            ">" if previous != "-" => depth = depth.saturating_sub(1),
            _ => outer.extend((depth == 0 && word != "$").then_some(word)),
        }
        previous = word;
    }
    let parts = outer.split(|&word| word == "for");
    Vec::from_iter(parts.filter(|part| part.len() == 1).map(|part| part[0])).into_iter()
}

/// For each item of a file or an expansion, what is in its bodies and those of its members. Most have no entry.
#[salsa::tracked(returns(ref))]
fn scans(db: &dyn SourceDatabase, file: HirFileId) -> FxHashMap<ErasedFileAstId, Scan> {
    let (mut found, ids) = (FxHashMap::<_, Scan>::default(), file.ast_id_map(db));
    let mut walk = file.parse_or_expand(db).preorder();
    while let Some(event) = walk.next() {
        let WalkEvent::Enter(node) = event else { continue };
        let Some(owner) = node.parent() else { continue };
        let is_member_macro = node.kind() == SyntaxKind::MACRO_CALL && owner.kind() == SyntaxKind::ASSOC_ITEM_LIST;
        if matches!(node.kind(), SyntaxKind::TOKEN_TREE | SyntaxKind::ATTR) {
            walk.skip_subtree();
        } else if is_member_macro || ast::Expr::can_cast(node.kind()) {
            let scan = Scan::of_syntax(&node);
            for item in owner.ancestors().filter(|_| !scan.is_empty()).filter_map(ast::Item::cast) {
                found.entry(ids.ast_id(&item).erase()).or_default().extend(&scan);
            }
            walk.skip_subtree();
        }
    }
    found
}

/// Of an item that is in no body.
pub(crate) fn scan_of(db: &dyn SourceDatabase, item: ra_ap_hir_expand::ErasedAstId) -> Option<&Scan> {
    scans(db, item.file_id).get(&item.value)
}

#[cfg(test)]
mod tests {
    use ra_ap_syntax::SourceFile;

    use super::*;

    fn scan(body: &str) -> Scan {
        let file = SourceFile::parse(&format!("fn f() {{ {body} }}"), ra_ap_span::Edition::CURRENT);
        Scan::of_syntax(&file.syntax_node())
    }

    #[test]
    fn an_impl_counts_unless_its_type_or_trait_is_declared_around_it() {
        let counting = [
            "impl A for B {}",
            "unsafe impl<F: Fn() -> u8> A for Box<F> {}",
            "{ struct B; } impl A for B {}",
            "struct B; impl A for super::B {}",
            "struct L; impl From<L> for B {}",
            "struct L; type T = impl L;",
        ];
        assert_eq!(counting.map(|body| scan(body).has_impl), [true; 6]);
        let local = ["impl<T> A for B<T> {} struct B<T>(T);", "trait A {} { impl A for u8 {} }", "fn g(_: impl A) {}"];
        assert_eq!(local.map(|body| scan(body).has_impl), [false; 3]);
    }

    #[test]
    fn macros_are_listed_but_for_those_of_the_prelude() {
        let found = scan("a::b!(); if !(x != c![]) { assert!(y) } #[derive(Clone, D)] #[e(f)] struct S;").macros;
        let found = Vec::from_iter(found.iter().map(|it| format!("{} {:?}", it.path.join("::"), it.kind)));
        assert_eq!(found, ["a::b Statement", "c Expression", "D Attribute", "e Attribute"]);
    }
}
