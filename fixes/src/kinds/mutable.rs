//! `let future = ..` becomes `let mut future = ..`.

use opaque_solver::{Node, Site};
use opaque_typeck::body::PatId;
use ra_ap_syntax::{AstNode, ast};

use crate::candidate::Candidate;
use crate::context::Body;
use crate::syntax::{Edits, make};

/// `declared` is the variable's binding, or a use of it in a closure.
pub(super) fn declare_mut(body: &Body<'_, '_>, declared: Site) -> Option<Candidate> {
    let binding = match declared.node {
        Node::Pat(pat) => PatId(pat),
        _ => body.binding(body.within(body.expr_at(declared)?).find_map(|id| body.local_at(id))?)?,
    };
    let (written, mut edits): (ast::IdentPat, _) = (body.syntax(binding)?, Edits::default());
    let name = written.to_string();
    edits.insert_before(written.syntax(), [make::token("mut"), make::space(" ")]);
    body.cx.candidate(format!("declare `{name}` as `mut`"), edits).filter(|_| written.ref_token().is_none())
}
