//! What is shown for the place under the cursor.

mod async_code;

use std::path::Path;

use opaque_solver::DefId;

use crate::analysis::Analysis;
use crate::cursor::{self, Cursor};
use crate::hidden::{self, Instance};
use crate::leaks::reliance::Reliance;
use crate::problems::wording;
use crate::terms::gap_in;
use crate::{Hover, Remark, Span, awaits, definers, describe, print, spans};

const ERRORS_OF_AN_OPAQUE: usize = 3;

pub(crate) fn at(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<Hover> {
    let Some((span, at_await)) = cx.guarded(|| awaits::at(cx, path, offset)).flatten() else {
        return of_type(cx, path, offset);
    };
    let of_output = of_type(cx, path, offset).unwrap_or_else(|| empty(span));
    Some(Hover { at_await: Some(at_await), ..of_output })
}

fn empty(span: Span) -> Hover {
    let (site_type, errors, opaques, async_code, at_await) = Default::default();
    Hover { span, site_type, is_use_site: false, errors, opaques, async_code, at_await }
}

fn of_type(cx: &Analysis<'_>, path: &Path, offset: usize) -> Option<Hover> {
    let Some(Cursor { span, opaques, site }) = cursor::at(cx, path, offset) else {
        let (span, code) = async_code::at(cx, path, offset)?;
        return Some(Hover { async_code: Some(code), ..empty(span) });
    };
    let mut errors = Vec::new();
    let describe = |&instance: &Instance| {
        let mut opaque = describe::opaque(cx, instance, &Reliance::near(cx, instance.def, path))?;
        let own = cx.guarded(|| errors_in_definition(cx, instance.def)).unwrap_or_default();
        // The error may be that a promise is broken.
        opaque.auto_traits.retain(|auto_trait| own.is_empty() || !auto_trait.is_promised);
        errors.extend(own);
        Some(opaque)
    };
    let opaques: Vec<_> = opaques.iter().filter_map(describe).collect();
    errors.dedup();
    let site_type = site
        .filter(|&(ty, _)| cx.as_opaque(ty).is_none() && gap_in(ty).is_none())
        .and_then(|(ty, within)| Some(hidden::unveil(cx, ty, within, cx.solver, 1)).filter(|&unveiled| unveiled != ty))
        .map(|unveiled| print::type_text(cx, unveiled));
    (!opaques.is_empty()).then_some(Hover { site_type, is_use_site: site.is_some(), errors, opaques, ..empty(span) })
}

fn errors_in_definition(cx: &Analysis<'_>, opaque: DefId) -> Vec<Remark> {
    let mut items = definers::bodies(cx, opaque);
    items.retain(|&item| item != cx.owner(opaque));
    let items = items.into_iter().chain([cx.owner(opaque)]).filter(|&item| cx.is_local(item));
    let errors_of = |item: DefId| {
        let problems = cx.engine(item).problems(item).into_iter().filter(|it| it.culprit.opaque() == Some(opaque));
        problems.map(move |problem| {
            Remark::new(wording::of(cx, &problem, item, cx.solver).message(), spans::of_problem(cx, &problem))
        })
    };
    items.flat_map(errors_of).take(ERRORS_OF_AN_OPAQUE).collect()
}
