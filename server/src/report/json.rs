//! The JSON that users' scripts read. Its fields are promises, so they are spelled out here rather than derived
//! from the types of `opaque-insight`.

use opaque_insight::{
    AutoTrait, Await, Checkup, Coverage, Explanation, Fix, FutureState, Hidden, Holds, Hover, Opaque, Problem,
    ProofStep, Rejection, Remark, Size, Span, Verification,
};
use serde_json::{Value, json};

use super::locator::Locator;

pub fn opaques(opaques: &[Opaque], locator: &Locator<'_>) -> Value {
    json!({ "opaques": array(opaques, |each| opaque(each, locator)) })
}

pub fn hover(hover: &Hover, locator: &Locator<'_>) -> Value {
    let async_code = hover.async_code.as_ref().map(|code| {
        let auto_traits = code.auto_traits.iter().map(|each| (each.name.clone(), auto_trait(each, locator)));
        json!({
            "declared": code.declared,
            "captures": code.captures,
            "auto_traits": Value::Object(auto_traits.collect()),
            "size": code.size.as_ref().and_then(|it| size(it, locator)),
        })
    });
    let at_await = hover.at_await.as_ref().map(|it| {
        json!({
            "future": it.future,
            "state": state(&it.state, &|span| json!(locator.of(span))),
            "dropped": it.dropped,
            "unknown": it.unknown.as_ref().map(|why| remark(why, locator)),
        })
    });
    json!({
        "opaques": array(&hover.opaques, |each| opaque(each, locator)),
        "errors": array(&hover.errors, |error| remark(error, locator)),
        "async_code": async_code,
        "await": at_await,
    })
}

pub fn problems(problems: &[Problem], coverage: &Coverage, locator: &Locator<'_>) -> Value {
    let skipped = array(&coverage.skipped, |why| remark(why, locator));
    json!({ "diagnostics": diagnostics(problems, locator), "coverage": { "checked": coverage.checked, "skipped": skipped } })
}

pub fn diagnostics(problems: &[Problem], locator: &Locator<'_>) -> Value {
    let problem = |problem: &Problem| {
        let fields = json!({
            "severity": problem.severity,
            "code": problem.code,
            "solvers": problem.solvers,
            "breaks_under_next": problem.breaks_under_next,
            "message": problem.message,
            "notes": array(&problem.notes, |note| remark(note, locator)),
            "guilty_lines": array(&problem.guilty_lines, |line| remark(line, locator)),
            "fixes": array(&problem.fixes, |each| fix(each, locator)),
        });
        placed(Some(&problem.span), locator, fields)
    };
    array(problems, problem)
}

/// `locate` spells a place, which the command line and the protocol do differently.
pub fn explanation(explanation: &Explanation, locate: &dyn Fn(&Span) -> Value) -> Value {
    let proofs = array(&explanation.proofs, |proof| {
        json!({
            "solver": proof.solver,
            "outcome": proof.outcome,
            "verdict": proof.verdict,
            "steps": steps(&proof.steps, locate),
        })
    });
    json!({ "summary": explanation.summary, "location": locate(&explanation.span), "proofs": proofs })
}

pub fn verification(verification: &Verification, locator: &Locator<'_>) -> Value {
    let opaques = array(&verification.opaques, |opaque| {
        let fields =
            json!({ "owner": opaque.owner, "ours": opaque.ours, "rustc": opaque.rustc, "agreement": opaque.agreement });
        placed(Some(&opaque.span), locator, fields)
    });
    let rejection = |error: &Rejection| {
        placed(
            error.span.as_ref(),
            locator,
            json!({ "code": error.code, "message": error.message, "label": error.label }),
        )
    };
    let verdicts = array(&verification.verdicts, |verdict| {
        json!({
            "solver": verdict.solver,
            "ours": array(&verdict.ours, rejection),
            "rustc": array(&verdict.rustc, rejection),
            "agreement": verdict.agreement,
        })
    });
    let Verification { rustc, reached, unreached, .. } = verification;
    json!({ "rustc": rustc, "reached": reached, "unreached": unreached, "opaques": opaques, "verdicts": verdicts })
}

pub fn checkups(checkups: &[Checkup]) -> Value {
    let checks = array(
        checkups,
        |check| json!({ "subject": check.subject, "health": check.health, "finding": check.finding, "mend": check.help }),
    );
    json!({ "checks": checks })
}

fn opaque(opaque: &Opaque, locator: &Locator<'_>) -> Value {
    let unknown = match &opaque.hidden {
        Hidden::Unknown(why) => Some(remark(why, locator)),
        Hidden::Known(_) | Hidden::PerImpl => None,
    };
    let layers = array(&opaque.layers, |layer| {
        let fields = json!({ "depth": layer.depth, "owner": layer.owner.name, "hidden": exact(&layer.hidden) });
        placed(Some(&layer.owner.span), locator, fields)
    });
    let impls = array(&opaque.impls, |of_impl| {
        let fields = json!({ "self_type": of_impl.self_type.name, "hidden": exact(&of_impl.hidden) });
        placed(Some(&of_impl.self_type.span), locator, fields)
    });
    let closures = array(&opaque.closures, |closure| {
        let fields = json!({ "signature": closure.signature, "captures": closure.captures });
        placed(Some(&closure.name.span), locator, fields)
    });
    let auto_traits = opaque.auto_traits.iter().map(|each| (each.name.clone(), auto_trait(each, locator)));
    let fields = json!({
        "kind": opaque.kind,
        "owner": opaque.owner,
        "declared": opaque.declared,
        "hidden": exact(&opaque.hidden),
        "unknown": unknown,
        "body_understood": opaque.is_body_understood,
        "solver": opaque.solver,
        "defining_uses": array(&opaque.defining_uses, |site| placed(Some(&site.span), locator, json!({ "item": site.item }))),
        "layers": layers,
        "impls": impls,
        "closures": closures,
        "captures": { "captured": opaque.captures.captured, "used": opaque.captures.used, "notes": opaque.captures.notes },
        "auto_traits": Value::Object(auto_traits.collect()),
        "size": opaque.size.as_ref().and_then(|it| size(it, locator)),
        "size_unknown": opaque.size.as_ref().and_then(|it| why_no_size(it, locator)),
        "awaits": opaque.awaits.as_ref().map(|all| awaits(all, locator)),
        "path": opaque.path,
        "visibility": opaque.visibility,
    });
    placed(Some(&opaque.span), locator, fields)
}

pub(super) fn size(size: &Size, locator: &Locator<'_>) -> Option<Value> {
    let Size::Known { bytes, largest_at, parts } = size else { return None };
    let parts = array(parts, |it| {
        placed(it.what.span.as_ref(), locator, json!({ "depth": it.depth, "bytes": it.bytes, "message": it.what.text }))
    });
    Some(
        json!({ "bytes": bytes, "largest_at": largest_at.as_ref().map(|it| placed(Some(it), locator, json!({}))), "parts": parts }),
    )
}

pub(super) fn why_no_size(size: &Size, locator: &Locator<'_>) -> Option<Value> {
    match size {
        Size::Known { .. } => None,
        Size::DependsOn(param) => Some(placed(None, locator, json!({ "message": format!("it depends on `{param}`") }))),
        Size::Unknown(why) => Some(remark(why, locator)),
    }
}

pub(super) fn awaits(awaits: &[Await], locator: &Locator<'_>) -> Value {
    array(awaits, |point| {
        let holds =
            array(&point.holds, |it| json!({ "name": it.name, "type": it.ty, "bytes": it.bytes, "live": it.is_live }));
        placed(point.span.as_ref(), locator, json!({ "bytes": point.bytes, "holds": holds }))
    })
}

pub(super) fn state(state: &FutureState, locate: &dyn Fn(&Span) -> Value) -> Value {
    let parts = array(&state.parts, |part| {
        json!({
            "text": part.what.text,
            "location": part.what.span.as_ref().map(locate),
            "type": part.ty,
            "bytes": part.bytes,
            "remarks": part.remarks,
            "nodes": part.nodes,
        })
    });
    json!({ "text": state.what.text, "location": state.what.span.as_ref().map(locate), "bytes": state.bytes, "parts": parts })
}

fn exact(hidden: &Hidden) -> Option<&str> {
    match hidden {
        Hidden::Known(known) => Some(&known.exact),
        Hidden::PerImpl | Hidden::Unknown(_) => None,
    }
}

fn auto_trait(auto_trait: &AutoTrait, locator: &Locator<'_>) -> Value {
    let (holds, when, because) = match &auto_trait.holds {
        Holds::Yes => ("yes", &[][..], Vec::new()),
        Holds::When(bounds) => ("when", &bounds[..], Vec::new()),
        Holds::No(steps) => ("no", &[][..], steps.clone()),
        Holds::Unknown(why) => ("unknown", &[][..], vec![Remark { text: why.clone(), span: None }]),
    };
    json!({
        "holds": holds,
        "when": when,
        "because": array(&because, |step| remark(step, locator)),
        "promised": auto_trait.is_promised,
        "relied_on_at": array(&auto_trait.relied_on_at, |span| json!(locator.of(span))),
    })
}

fn fix(fix: &Fix, locator: &Locator<'_>) -> Value {
    let edits = array(&fix.edits, |edit| placed(Some(&edit.span), locator, json!({ "text": edit.text })));
    json!({ "title": fix.title, "preferred": fix.is_preferred, "edits": edits })
}

fn steps(of_parent: &[ProofStep], locate: &dyn Fn(&Span) -> Value) -> Value {
    array(of_parent, |step| {
        json!({
            "kind": step.kind,
            "text": step.text,
            "outcome": step.outcome,
            "location": step.span.as_ref().map(locate),
            "decisive": step.is_decisive,
            "noise": step.is_noise,
            "children": steps(&step.children, locate),
        })
    })
}

fn remark(remark: &Remark, locator: &Locator<'_>) -> Value {
    placed(remark.span.as_ref(), locator, json!({ "message": remark.text }))
}

/// Adds the fields of a place to an object, as nulls if there is no place.
pub(super) fn placed(span: Option<&Span>, locator: &Locator<'_>, mut object: Value) -> Value {
    let place = json!(span.map(|span| locator.of(span)));
    for field in ["file", "line", "column"] {
        object[field] = place[field].clone();
    }
    let end = span.map(|span| locator.end_of(span));
    (object["end_line"], object["end_column"]) =
        (json!(end.as_ref().map(|it| it.line)), json!(end.map(|it| it.column)));
    object
}

pub(super) fn array<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}
