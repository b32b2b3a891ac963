//! Gives names to the parameters that `use<..>` must list and cannot: `fn f(a: &A, b: impl B)` becomes
//! `fn f<'a, T: B>(a: &'a A, b: T)`.

use std::collections::BTreeMap;

use opaque_insight::captures::{self, Params, narrowing};
use opaque_insight::dependents;
use opaque_insight::items::container;
use opaque_insight::terms::{ELIDED, param_index, parts};
use opaque_solver::{DefId, Flags, ItemKind, Kind, ParamKind, Ty};
use ra_ap_syntax::ast::{self, HasGenericArgs, HasGenericParams};
use ra_ap_syntax::{AstNode, SyntaxElement, SyntaxKind, SyntaxNode, T, WalkEvent};

use super::annotate::last_name;
use crate::context::Context;
use crate::syntax::{Edits, make};

/// How a function's return type can name some of its parameters, once the edits are made.
pub(super) struct Names(BTreeMap<u32, String>);

impl Names {
    pub(super) fn use_bound(&self, params: &Params) -> String {
        let mut names: Vec<&str> = params.iter().map(|index| self.0[index].as_str()).collect();
        names.sort_by_key(|name| !name.starts_with('\''));
        format!("use<{}>", names.join(", "))
    }
}

pub(super) fn name(cx: &Context<'_, '_>, edits: &mut Edits<'_>, owner: DefId, params: &Params) -> Option<Names> {
    let generics = cx.program.generics(owner);
    let (named, unnamed): (Params, Params) =
        params.iter().partition(|&&index| captures::can_name_in_output(cx, owner, index));
    let mut names = Names(named.into_iter().map(|it| (it, generics.params[it as usize].name.to_string())).collect());
    let (of_impl, own): (Params, Params) = unnamed.iter().partition(|&&it| (it as usize) < generics.parent_count);
    if !of_impl.is_empty() {
        let impl_def = container(cx, owner, ItemKind::Impl)?;
        let (header, item) = (cx.program.impl_header(impl_def).args, cx.sources.item(impl_def)?);
        // The trait is written before the type.
        let ty = Ty::tuple(header.into_iter().skip(1).chain([header[0]]));
        let written = item.syntax().children().filter(|it| ast::Type::can_cast(it.kind())).collect();
        Header { cx, def: impl_def, item, inputs: vec![(ty, written)] }.name(edits, &of_impl, 's', &mut names)?;
    }
    if !own.is_empty() {
        let function = cx.function(owner)?;
        let written = function.param_list()?.syntax().children().map(|param| vec![param]);
        let inputs = cx.program.signature(owner).inputs.into_iter().zip(written).collect();
        Header { cx, def: owner, item: function.into(), inputs }.name(edits, &own, 'a', &mut names)?;
    }
    Some(names)
}

/// The `impl Trait` argument that the parameter `index` stands for.
pub(super) fn impl_argument(cx: &Context<'_, '_>, function: DefId, index: u32) -> Option<ast::ImplTraitType> {
    let generics = cx.program.generics(function);
    let earlier = generics.params[..index as usize].iter().filter(|param| param.kind == ParamKind::Synthetic).count();
    cx.function(function)?.param_list()?.syntax().descendants().filter_map(ast::ImplTraitType::cast).nth(earlier)
}

/// A function or an impl.
struct Header<'h, 'a, 'db> {
    cx: &'h Context<'a, 'db>,
    def: DefId,
    item: ast::Item,
    /// The type of each input, and where that is written.
    inputs: Vec<(Ty, Vec<SyntaxNode>)>,
}

impl Header<'_, '_, '_> {
    /// Lifetimes are lettered from `first_letter` on.
    fn name(&self, edits: &mut Edits<'_>, params: &Params, first_letter: char, names: &mut Names) -> Option<()> {
        let generics = self.cx.program.generics(self.def);
        let is_free = |name: &str, names: &Names| {
            let mut tokens = self.item.syntax().descendants_with_tokens().filter_map(|it| it.into_token());
            tokens.all(|it| it.text() != name)
                && generics.params.iter().all(|it| it.name.as_str() != name)
                && names.0.values().all(|it| it != name)
        };
        let (mut lifetimes, mut types) = (Vec::new(), Vec::new());
        for &index in params {
            let name = if generics.params[index as usize].is_lifetime() {
                let name = (first_letter..='z').map(|letter| format!("'{letter}")).find(|it| is_free(it, names))?;
                self.write_lifetime(edits, index, &name)?;
                lifetimes.push(make::generic_param(&name)?);
                name
            } else {
                let written = impl_argument(self.cx, self.def, index)?;
                // Naming it would need names for what it holds too.
                let bounds = written.type_bound_list().filter(|it| !holds_impl_trait(it.syntax()))?;
                let initial = initial_of(&bounds).into_iter().chain('T'..='Z').chain('A'..='S');
                let name = initial.map(String::from).find(|it| is_free(it, names))?;
                // `&(impl A + B)` needs parentheses, and a name does not.
                let parenthesized = written.syntax().parent().and_then(ast::ParenType::cast).map(ast::Type::from);
                edits.replace(&parenthesized.unwrap_or_else(|| written.into()), &make::ty(&name, &[])?);
                types.push(make::generic_param(&format!("{name}: {bounds}"))?);
                name
            };
            names.0.insert(index, name);
        }
        self.lengthen_turbofishes(edits, types.len());
        self.declare(edits, &lifetimes, &types)
    }

    /// Writes `name` where a lifetime is elided.
    fn write_lifetime(&self, edits: &mut Edits<'_>, index: u32, name: &str) -> Option<()> {
        let (generics, lifetime) = (self.cx.program.generics(self.def), make::lifetime(name)?);
        let is_elided =
            |&it: &u32| it as usize >= generics.parent_count && generics.params[it as usize].name.as_str() == ELIDED;
        let elided_in =
            |ty: Ty| Params::from_iter(parts(&[ty], Flags::REGION_PARAM).filter_map(param_index).filter(is_elided));
        let (ty, written) = self.inputs.iter().find(|(ty, _)| elided_in(*ty).contains(&index))?;
        let (elided, places) = (elided_in(*ty), Vec::from_iter(written.iter().flat_map(elided_lifetimes)));
        if elided.len() == places.len() {
            match &places[elided.iter().position(|&it| it == index)?] {
                SyntaxElement::Token(ampersand) => {
                    edits.insert_after(ampersand, [make::element(&lifetime), make::space(" ")])
                }
                anonymous => edits.replace(&ast::Lifetime::cast(anonymous.as_node()?.clone())?, &lifetime),
            }
            return Some(());
        }
        // A path such as `Chars` shows nothing of its lifetime.
        let takes_it = |part: &Ty| {
            matches!(part.kind(), Kind::Adt(_)) && part.args().first().and_then(|&it| param_index(it)) == Some(index)
        };
        let adt = self.cx.name(parts(&[*ty], Flags::REGION_PARAM).find(takes_it)?.def()?);
        let mut segments = written.iter().flat_map(SyntaxNode::descendants).filter_map(ast::PathSegment::cast);
        let segment = segments.find(|it| it.name_ref().is_some_and(|name| name.text() == adt))?;
        match segment.generic_arg_list().and_then(|list| list.generic_args().next()) {
            Some(ast::GenericArg::LifetimeArg(_)) => return None,
            Some(first) => {
                edits.insert_before(first.syntax(), [make::element(&lifetime), make::token(","), make::space(" ")])
            }
            None => edits.insert_after(
                segment.name_ref()?.syntax(),
                [make::element(&make::generic_args(&format!("<{name}>"))?)],
            ),
        }
        Some(())
    }

    /// A turbofish lists every named type parameter, so each call that has one needs a `_` for the new ones.
    fn lengthen_turbofishes(&self, edits: &mut Edits<'_>, added: usize) {
        let cx = self.cx;
        let callers = (added > 0).then(|| dependents::items_naming(cx, self.def)).into_iter().flatten();
        for body in callers.filter_map(|item| cx.body(item)) {
            let gives_its_opaque = |id| {
                body.ty(id)
                    .into_iter()
                    .flat_map(|ty| narrowing::opaques_held_by(cx, ty))
                    .any(|it| cx.owner(it) == self.def)
            };
            let calls = body.exprs().filter(|&id| body.is_call(id) && gives_its_opaque(id));
            let names =
                calls.filter_map(|id| last_name(&body.expr(id)?)).filter(|name| name.text() == cx.name(self.def));
            let lists = names.filter_map(|name| ast::GenericArgList::cast(name.syntax().next_sibling()?));
            for last in lists.filter_map(|list| list.generic_args().last()) {
                let hole = [make::token(","), make::space(" "), make::token("_")];
                edits.insert_after(last.syntax(), Vec::from_iter(std::iter::repeat_n(hole, added).flatten()));
            }
        }
    }

    /// Adds generic parameters: lifetimes first, and types last.
    fn declare(
        &self,
        edits: &mut Edits<'_>,
        lifetimes: &[ast::GenericParam],
        types: &[ast::GenericParam],
    ) -> Option<()> {
        let list = ast::AnyHasGenericParams::cast(self.item.syntax().clone())?.generic_param_list();
        let written = Vec::from_iter(list.iter().flat_map(ast::GenericParamList::generic_params));
        let (Some(first), Some(last)) = (written.first(), written.last()) else {
            let mut parts = self.item.syntax().children_with_tokens();
            let name = parts.find(|it| matches!(it.kind(), SyntaxKind::NAME | T![impl]))?;
            list.into_iter().for_each(|empty| edits.delete(empty.syntax()));
            edits.insert_after(name, [make::element(&make::generic_params(&[lifetimes, types].concat()))]);
            return Some(());
        };
        let following = |param| [make::token(","), make::space(" "), make::element(param)];
        for lifetime in lifetimes {
            match written.iter().rfind(|it| matches!(it, ast::GenericParam::LifetimeParam(_))) {
                Some(earlier) => edits.insert_after(earlier.syntax(), following(lifetime)),
                None => {
                    edits.insert_before(first.syntax(), [make::element(lifetime), make::token(","), make::space(" ")])
                }
            }
        }
        types.iter().for_each(|param| edits.insert_after(last.syntax(), following(param)));
        Some(())
    }
}

pub(super) fn holds_impl_trait(node: &SyntaxNode) -> bool {
    node.descendants().any(|it| it.kind() == SyntaxKind::IMPL_TRAIT_TYPE)
}

/// `D` for `fmt::Display`.
fn initial_of(bounds: &ast::TypeBoundList) -> Option<char> {
    let ast::Type::PathType(first) = bounds.bounds().next()?.ty()? else { return None };
    first.path()?.segment()?.name_ref()?.text().chars().next().filter(char::is_ascii_uppercase)
}

/// Each `'_`, and each `&` that has no lifetime. Those in `fn(..)` and `Fn(..)` are bound there, and are left out.
fn elided_lifetimes(node: &SyntaxNode) -> Vec<SyntaxElement> {
    let (mut found, mut walk) = (Vec::new(), node.preorder());
    while let Some(event) = walk.next() {
        let WalkEvent::Enter(node) = event else { continue };
        let has_child = |kind| node.children().any(|child| child.kind() == kind);
        match node.kind() {
            SyntaxKind::FN_PTR_TYPE => walk.skip_subtree(),
            SyntaxKind::PATH_SEGMENT if has_child(SyntaxKind::PARENTHESIZED_ARG_LIST) => walk.skip_subtree(),
            SyntaxKind::LIFETIME if node.text() == ELIDED => found.push(node.into()),
            SyntaxKind::REF_TYPE | SyntaxKind::SELF_PARAM if !has_child(SyntaxKind::LIFETIME) => {
                found.extend(node.children_with_tokens().find(|part| part.kind() == T![&]));
            }
            _ => {}
        }
    }
    found
}
