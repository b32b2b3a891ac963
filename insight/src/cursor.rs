//! The opaques that the cursor is on: where they are written, or in the type of what it points at.

use std::path::Path;

use opaque_frontend::Target;
use opaque_solver::{DefId, Kind, Ty};

use crate::Span;
use crate::analysis::Analysis;
use crate::hidden::{self, Instance};
use crate::items::opaques_in;

/// How many of the opaques in a use site's type are described.
const OPAQUES_AT_A_SITE: usize = 8;

pub(crate) struct Cursor {
    pub(crate) span: Span,
    /// Never empty.
    pub(crate) opaques: Vec<Instance>,
    /// At a use site, its type and the item that it is in.
    pub(crate) site: Option<(Ty, DefId)>,
}

pub(crate) fn at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<Cursor> {
    let pointed = cx.source.pointed_at(path, offset)?;
    let (opaques, site) = match pointed.target {
        Target::Opaques(declared) => (declared.into_iter().map(|def| hidden::declaration(cx, def)).collect(), None),
        Target::Type { owner, ty } => (instances_in(cx, ty, owner), Some((ty, owner))),
        Target::Node(site) => {
            let ty = *cx.engine(site.owner).checked_body(site.owner).types.get(&site.node)?;
            let ty = output_of_function(cx, ty).unwrap_or(ty);
            (instances_in(cx, ty, site.owner), Some((ty, site.owner)))
        }
    };
    (!opaques.is_empty()).then(|| Cursor { span: pointed.location.into(), opaques, site })
}

/// The path of a function stands for what it returns, as its name in a call does.
fn output_of_function(cx: &Analysis<'_>, ty: Ty) -> Option<Ty> {
    let Kind::FnDef(function) = ty.kind() else { return None };
    let count = cx.program.generics(function).params.len();
    let args: Vec<Ty> = ty.args().into_iter().chain(std::iter::repeat_with(Ty::erased)).take(count).collect();
    Some(cx.program.signature(function).output.subst(&args))
}

fn instances_in(cx: &Analysis<'_>, ty: Ty, within: DefId) -> Vec<Instance> {
    let instance = |ty: Ty| Some(hidden::resolve(cx, Instance { def: cx.as_opaque(ty)?, ty, within }));
    opaques_in(cx, ty).into_iter().filter_map(instance).take(OPAQUES_AT_A_SITE).collect()
}
