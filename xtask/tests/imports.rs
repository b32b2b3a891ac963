//! No module of these crates imports itself through others, so each can be read after those that it uses.
//!
//! A path counts for the module that defines what it names, through any re-export. A `mod` item imports nothing, and
//! neither does a method call. Modules under `cfg(test)` are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};

/// Each is a crate's folder, or a module in it. The check covers the modules below, and all that those use.
const FREE_OF_CIRCLES: [&str; 5] = ["frontend::load", "project", "rules", "server", "spelling"];

#[test]
fn there_are_no_import_circles() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let circles = Vec::from_iter(FREE_OF_CIRCLES.iter().filter_map(|module| circle_in(&project, module)));
    assert!(circles.is_empty(), "give what these modules share a module of its own:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_however_it_is_spelled() {
    let cases = [
        ("mod a { use crate::b::B; } mod b { use super::{a::A as C}; }", Some("x::a → x::b → x::a")),
        ("mod a { use super::Shared; } struct Shared(a::A);", Some("x → x::a → x")),
        ("mod a { fn f() { m!(crate::B); } } mod b { use crate::a; } use b::B;", Some("x::b → x::a → x::b")),
        ("mod a { use crate::B; } mod b { use crate::a; struct B; } use b::*;", Some("x::b → x::a → x::b")),
        ("mod a { use crate::B; } mod b { struct B; } pub use {a::*, b::*};", None),
        ("mod a { use crate::{B, C}; } mod b {} pub use {a::A, b::B, other::C};", None),
        ("mod a { #[cfg(test)] mod tests { use crate::*; } pub(in crate::b) struct A; } mod b { use crate::a; }", None),
    ];
    for (source, expected) in cases {
        let project = tempfile::tempdir().unwrap();
        fs::create_dir_all(project.path().join("x/src")).unwrap();
        fs::write(project.path().join("x/src/lib.rs"), source).unwrap();
        assert_eq!(circle_in(project.path(), "x").as_deref(), expected, "{source}");
    }
}

fn circle_in(project: &Path, module: &str) -> Option<String> {
    let top = Segments::from_iter(module.split("::").map(str::to_owned));
    let (mut krate, sources) = (Crate::default(), project.join(&top[0]).join("src"));
    krate.add(top[..1].to_vec(), &items_in(&sources, ["lib.rs", "main.rs"]), &sources);
    assert!(krate.modules.contains_key(&top), "there is no module {module}");
    let mut finished = BTreeSet::new();
    let mut below = krate.modules.keys().filter(|path| path.starts_with(&top));
    below.find_map(|module| krate.circle_from(module, &mut Vec::new(), &mut finished))
}

fn items_in(folder: &Path, file_names: [&str; 2]) -> Vec<Item> {
    let text = file_names.iter().find_map(|name| fs::read_to_string(folder.join(name)).ok());
    syn::parse_file(&text.unwrap_or_else(|| panic!("{} has none of {file_names:?}", folder.display()))).unwrap().items
}

type Segments = Vec<String>;

#[derive(Default)]
struct Crate {
    modules: BTreeMap<Segments, Module>,
}

#[derive(Default)]
struct Module {
    /// By the name that each brings into scope.
    imports: BTreeMap<String, Segments>,
    /// The name before each `::*`.
    globs: Vec<String>,
    declared: BTreeSet<String>,
    /// Every path that is written in it, the imports among them.
    paths: BTreeSet<Segments>,
}

impl Crate {
    fn add(&mut self, path: Segments, items: &[Item], folder: &Path) {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Mod(child)
                    if child.attrs.iter().any(|it| it.meta.to_token_stream().to_string() == "cfg (test)") => {}
                Item::Mod(child) => {
                    let name = child.ident.to_string();
                    let in_file = || items_in(folder, [&format!("{name}.rs"), &format!("{name}/mod.rs")]);
                    let items = child.content.as_ref().map_or_else(in_file, |(_, items)| items.clone());
                    self.add(joined(&path, &name), &items, &folder.join(&name));
                }
                Item::Use(import) => module.add_import(&[], &import.tree),
                _ => module.add_paths(item.to_token_stream()),
            }
        }
        self.modules.insert(path, module);
    }

    /// The module that `path` names or that defines what it names. `None` for what is imported from another crate.
    fn resolve(&self, start: &[String], path: &[String]) -> Option<Segments> {
        let Some((name, rest)) = path.split_first() else { return Some(start.to_vec()) };
        match (self.named_module(start, name), self.modules[start].imports.get(name)) {
            (Some(module), _) => self.resolve(&module, rest),
            (None, Some(import)) => {
                self.resolve(&self.named_module(start, &import[0])?, &[&import[1..], rest].concat())
            }
            (None, None) => {
                self.glob_with(start, name).map_or(Some(start.to_vec()), |child| self.resolve(&child, path))
            }
        }
    }

    fn named_module(&self, start: &[String], name: &str) -> Option<Segments> {
        match name {
            "crate" => Some(start[..1].to_vec()),
            "super" => Some(start[..start.len() - 1].to_vec()),
            "self" => Some(start.to_vec()),
            _ => Some(joined(start, name)).filter(|child| self.modules.contains_key(child)),
        }
    }

    /// The child from which a `use child::*` brings `name`.
    fn glob_with(&self, parent: &[String], name: &str) -> Option<Segments> {
        let children = self.modules[parent].globs.iter().map(|child| joined(parent, child));
        children.filter(|child| self.modules.contains_key(child)).find(|child| {
            let Module { declared, imports, .. } = &self.modules[child];
            let from_below =
                |import: &Segments| import[0] == "self" || self.modules.contains_key(&joined(child, &import[0]));
            declared.contains(name)
                || imports.get(name).is_some_and(from_below)
                || self.glob_with(child, name).is_some()
        })
    }

    fn circle_from(
        &self,
        module: &Segments,
        stack: &mut Vec<String>,
        finished: &mut BTreeSet<String>,
    ) -> Option<String> {
        let name = module.join("::");
        if let Some(start) = stack.iter().position(|open| *open == name) {
            return Some(format!("{} → {name}", stack[start..].join(" → ")));
        }
        if finished.contains(&name) {
            return None;
        }
        stack.push(name);
        let used = BTreeSet::from_iter(self.modules[module].paths.iter().filter_map(|path| self.resolve(module, path)));
        let circle = used.iter().filter(|it| *it != module).find_map(|it| self.circle_from(it, stack, finished));
        finished.extend(stack.pop());
        circle
    }
}

impl Module {
    fn add_import(&mut self, prefix: &[String], tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(path) => return self.add_import(&joined(prefix, &path.ident), &path.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_import(prefix, tree)),
            UseTree::Glob(_) => {
                self.globs.extend(prefix.last().cloned());
                return self.paths.extend([prefix.to_vec()]);
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        let path = if last == "self" { prefix.to_vec() } else { joined(prefix, last) };
        self.imports.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.paths.insert(path);
    }

    /// Reads tokens, so that the arguments of macros count too.
    fn add_paths(&mut self, tokens: TokenStream) {
        let (mut path, mut goes_on) = (Segments::new(), false);
        for token in tokens {
            match token {
                TokenTree::Punct(colon) if colon.as_char() == ':' => goes_on |= colon.spacing() == Spacing::Joint,
                TokenTree::Ident(name) if std::mem::take(&mut goes_on) => path.push(name.to_string()),
                TokenTree::Ident(name) => {
                    let is_keyword = |word: &String| {
                        ["const", "enum", "fn", "static", "struct", "trait", "type"].contains(&word.as_str())
                    };
                    self.declared.extend(path.last().is_some_and(is_keyword).then(|| name.to_string()));
                    self.add_path(std::mem::replace(&mut path, vec![name.to_string()]));
                }
                TokenTree::Group(group) if path == ["pub"] && group.delimiter() == Delimiter::Parenthesis => {}
                other => {
                    self.add_path(std::mem::take(&mut path));
                    if let TokenTree::Group(group) = other {
                        self.add_paths(group.stream());
                    }
                }
            }
        }
        self.add_path(path);
    }

    /// A name alone is local, or has an import that counts.
    fn add_path(&mut self, path: Segments) {
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

fn joined(prefix: &[String], name: impl ToString) -> Segments {
    [prefix, &[name.to_string()]].concat()
}
