//! Changes to syntax nodes, and the edits of text that they come to.

use std::collections::BTreeMap;
use std::rc::Rc;

use opaque_insight::{Edit, Span};
use ra_ap_syntax::syntax_editor::{Element, SyntaxEditor};
use ra_ap_syntax::{AstNode, SyntaxElement, SyntaxNode, SyntaxToken, TextRange, ast};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Fragment, Sources, make};

type Rewrite<'s> = Box<dyn Fn(&SyntaxElement) -> Option<SyntaxElement> + 's>;
/// By the index of each child on the way down from the root.
type ByPlace<'s> = BTreeMap<Vec<usize>, Vec<Change<'s>>>;

/// Changes may nest: a node is rewritten after all that is inside it.
#[derive(Default)]
pub(crate) struct Edits<'s> {
    changes: Vec<(SyntaxElement, Change<'s>)>,
}

enum Change<'s> {
    Rewrite(Rewrite<'s>),
    Delete,
    Before(Vec<SyntaxElement>),
    After(Vec<SyntaxElement>),
}

impl<'s> Edits<'s> {
    pub(crate) fn rewrite(&mut self, old: impl Element, new: impl Fn(&SyntaxElement) -> Option<SyntaxElement> + 's) {
        self.changes.push((old.syntax_element(), Change::Rewrite(Box::new(new))));
    }

    pub(crate) fn replace(&mut self, old: &impl AstNode, new: &impl AstNode) {
        let new = make::element(new);
        self.rewrite(old.syntax(), move |_| Some(new.clone()));
    }

    /// Puts an expression in the place of `$0` in a template, and that where the expression was.
    pub(crate) fn wrap(&mut self, expr: &ast::Expr, template: impl Into<String>) {
        let template = template.into();
        self.rewrite(expr.syntax(), move |inner| Some(make::element(&make::expr(&template, &[inner.as_node()?])?)));
    }

    pub(crate) fn delete(&mut self, element: impl Element) {
        self.changes.push((element.syntax_element(), Change::Delete));
    }

    /// Also deletes the white space that follows.
    pub(crate) fn delete_with_space(&mut self, element: impl Element) {
        let element = element.syntax_element();
        element.next_sibling_or_token().into_iter().filter(is_space).for_each(|space| self.delete(space));
        self.delete(element);
    }

    pub(crate) fn insert_before(&mut self, element: impl Element, new: impl Into<Vec<SyntaxElement>>) {
        self.changes.push((element.syntax_element(), Change::Before(new.into())));
    }

    pub(crate) fn insert_after(&mut self, element: impl Element, new: impl Into<Vec<SyntaxElement>>) {
        self.changes.push((element.syntax_element(), Change::After(new.into())));
    }

    /// `None` if a template does not fit its node, or if nothing changes.
    pub(crate) fn finish(self, sources: &Sources<'_, '_>) -> Option<Vec<Edit>> {
        let mut by_fragment: Vec<(Rc<Fragment>, ByPlace<'_>)> = Vec::new();
        for (element, change) in self.changes {
            let fragment = sources.fragment_of(&element);
            let index = by_fragment.iter().position(|it| Rc::ptr_eq(&it.0, &fragment)).unwrap_or_else(|| {
                by_fragment.push((fragment, BTreeMap::new()));
                by_fragment.len() - 1
            });
            by_fragment[index].1.entry(indices_of(&element)).or_default().push(change);
        }
        let mut edits = Vec::new();
        for (fragment, changes) in by_fragment {
            // Backwards, so that the indices of what is still to change stay true.
            let edited =
                changes.into_iter().rev().try_fold(fragment.root.clone(), |root, (at, all)| apply(root, &at, all))?;
            edits.extend(difference(&fragment, &edited, sources.cx.lines(&fragment.path).ending()));
        }
        (!edits.is_empty()).then_some(edits)
    }
}

pub(crate) fn is_space(element: &SyntaxElement) -> bool {
    element.kind() == ra_ap_syntax::SyntaxKind::WHITESPACE
}

fn indices_of(element: &SyntaxElement) -> Vec<usize> {
    let upwards = std::iter::successors(Some(element.clone()), |it| Some(it.parent()?.into()));
    let mut indices: Vec<usize> = upwards.filter(|it| it.parent().is_some()).map(|it| it.index()).collect();
    indices.reverse();
    indices
}

fn apply(root: SyntaxNode, indices: &[usize], changes: Vec<Change<'_>>) -> Option<SyntaxNode> {
    let (editor, root) = SyntaxEditor::new(root);
    let child = |parent: SyntaxElement, &index: &usize| parent.as_node()?.children_with_tokens().nth(index);
    let old = indices.iter().try_fold(root.into(), child)?;
    let (mut before, mut new, mut after) = (Vec::new(), Some(old.clone()), Vec::new());
    for change in changes {
        match change {
            Change::Rewrite(rewrite) => new = Some(rewrite(&new?)?),
            Change::Delete => new = None,
            Change::Before(elements) => before.extend(elements),
            Change::After(elements) => after.extend(elements),
        }
    }
    editor.replace_with_many(old, before.into_iter().chain(new).chain(after).collect());
    Some(editor.finish().new_root().clone())
}

/// The fewest edits, of whole tokens, that make a fragment read as `edited`.
fn difference(fragment: &Fragment, edited: &SyntaxNode, line_end: &str) -> Vec<Edit> {
    let tokens = |root: &SyntaxNode| Vec::from_iter(root.descendants_with_tokens().filter_map(|it| it.into_token()));
    let (old, new) = (tokens(&fragment.root), tokens(edited));
    let [old_texts, new_texts] = [&old, &new].map(|all| Vec::from_iter(all.iter().map(SyntaxToken::text)));
    let start_of = |index: usize| old.get(index).map_or(fragment.root.text_range().end(), |it| it.text_range().start());
    let (mut edits, mut kept) = (Vec::new(), 0);
    for step in capture_diff_slices(Algorithm::Myers, &old_texts, &new_texts) {
        let removed = kept..kept + step.old_range().len();
        kept = removed.end;
        if step.tag() != DiffTag::Equal {
            let range = fragment.in_file(TextRange::new(start_of(removed.start), start_of(removed.end)));
            let text = new_texts[step.new_range()].concat().replace('\n', line_end);
            edits.push(Edit { span: Span { path: fragment.path.clone(), range }, text });
        }
    }
    edits
}
