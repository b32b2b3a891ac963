//! Values of different types, or of a type that would contain itself, get one type: `a` becomes
//! `Box::new(a) as Box<dyn Trait>`.

use opaque_insight::items::{is_async_fn_body, own_bounds, with_supertraits};
use opaque_insight::print;
use opaque_insight::terms::written_parts;
use opaque_solver::{DefId, Flags, Kind, Lang, Member, MemberKind, OpaqueOrigin, PredicateKind, Site, Ty};
use opaque_typeck::body::{Expr, ExprId, LocalId};
use ra_ap_syntax::{AstNode, ast};

use super::annotate::{add_type, with_holes};
use super::bounds;
use super::naming::holds_impl_trait;
use crate::candidate::Alternatives;
use crate::context::Body;
use crate::syntax::Edits;

/// Values that must have one type.
struct Meeting {
    arms: Vec<ExprId>,
    /// The value of the `let` that they all go to, where a type can be written once.
    initializer: Option<ExprId>,
    /// The opaque that they are returned as.
    returned_as: Option<DefId>,
}

/// The bounds of a `dyn` type, as code.
struct Object {
    bounds: Vec<String>,
    /// The main trait, for the title.
    name: String,
    /// Its methods take a `Pin<&mut Self>`.
    is_polled: bool,
}

/// How an arm is given the type of the box.
#[derive(Clone, Copy)]
enum Coercion {
    Cast,
    /// Unlike a cast, this comes in time to decide the types of number literals.
    Identity,
}

pub(super) fn box_arms(body: &Body<'_, '_>, site: Site, types: [Ty; 2]) -> Alternatives {
    let Some(meeting) = body.expr_at(site).and_then(|id| meeting_at(body, id)) else { return Vec::new() };
    let meeting = unwrapped(body, meeting);
    let known = meeting.arms.iter().filter_map(|&id| body.ty(id)).chain(types);
    let bounds = match meeting.returned_as {
        Some(opaque) => object_of_bounds(body, opaque),
        None => known.flat_map(written_parts).find_map(|ty| object_like(body, ty)),
    };
    bounds.map(|object| boxed(body, &meeting, &object, "each arm")).unwrap_or_default()
}

pub(super) fn box_results(body: &Body<'_, '_>, opaque: DefId) -> Alternatives {
    let meeting =
        returning(body, own_frame(body)).filter(|it| it.returned_as == Some(opaque)).map(|it| unwrapped(body, it));
    let results = |(meeting, object)| boxed(body, &meeting, &object, "the result");
    meeting.zip(object_of_bounds(body, opaque)).map(results).unwrap_or_default()
}

fn boxed(body: &Body<'_, '_>, meeting: &Meeting, object: &Object, what: &str) -> Alternatives {
    let spelled = |auto_traits: &str, coercion: Coercion, coerced_arms: usize| {
        let (path, bounds) = (body.cx.box_path(body.owner)?, object.bounds.join(" + "));
        let (mut ty, mut boxing) = (format!("{path}<dyn {bounds}{auto_traits}>"), format!("{path}::new($0)"));
        if object.is_polled {
            (ty, boxing) = (format!("{}<{ty}>", pin_path(body)?), format!("{path}::pin($0)"));
        }
        let (pattern, mut edits) = (meeting.initializer.and_then(|id| body.untyped_let(id)), Edits::default());
        for (index, &arm) in meeting.arms.iter().enumerate() {
            let arm = body.expr(arm)?;
            edits.wrap(&arm, &boxing);
            match coercion {
                _ if pattern.is_some() || index >= coerced_arms => {}
                Coercion::Cast => edits.wrap(&arm, format!("$0 as {ty}")),
                Coercion::Identity => edits.wrap(&arm, body.cx.typed_as(&ty, body.owner)),
            }
        }
        pattern.iter().try_for_each(|pattern| add_type(&mut edits, pattern, &ty))?;
        body.cx.candidate(format!("box {what} as a `dyn {}`", object.name), edits)
    };
    // A box leaks no auto trait. Futures get spawned, so they stay `Send` if they can; the rest, if they must.
    let auto_traits: &[&str] = match object.bounds.iter().any(|bound| bound.rsplit("::").next() == Some("Send")) {
        true => &[""],
        false if object.is_polled => &[" + Send", ""],
        false => &["", " + Send"],
    };
    let styles =
        [(Coercion::Cast, 1), (Coercion::Identity, 1), (Coercion::Cast, usize::MAX), (Coercion::Identity, usize::MAX)];
    let spellings =
        auto_traits.iter().flat_map(|traits| styles.map(|(coercion, arms)| spelled(traits, coercion, arms)));
    spellings.flatten().collect()
}

/// Where the arms are `Some(..)` or `Ok(..)`, it is what they hold that differs.
fn unwrapped(body: &Body<'_, '_>, meeting: Meeting) -> Meeting {
    let payloads: Vec<ExprId> = meeting.arms.iter().filter_map(|&id| payload(body, id)).collect();
    match payloads.is_empty() {
        true => meeting,
        false => {
            let arms = payloads.into_iter().flat_map(|id| body.arms(id)).collect();
            unwrapped(body, Meeting { arms, initializer: None, ..meeting })
        }
    }
}

fn payload(body: &Body<'_, '_>, id: ExprId) -> Option<ExprId> {
    let Expr::Call { args, .. } = &body.body[id] else { return None };
    args.first().copied().filter(|_| matches!(body.constructed_variant(id), Some("Some" | "Ok")))
}

fn meeting_at(body: &Body<'_, '_>, id: ExprId) -> Option<Meeting> {
    let passes_it_on = |&(inner, outer): &(ExprId, ExprId)| match &body.body[outer] {
        Expr::Block { tail, .. } => *tail == Some(inner),
        Expr::If { condition, .. } => *condition != inner,
        Expr::Match { scrutinee, .. } => *scrutinee != inner,
        _ => payload(body, outer) == Some(inner),
    };
    let whole =
        body.ancestors(id).zip(body.ancestors(id).skip(1)).take_while(passes_it_on).last().map_or(id, |it| it.1);
    let plain = |values: Vec<ExprId>, initializer| {
        Some(Meeting {
            arms: values.into_iter().flat_map(|it| body.arms(it)).collect(),
            initializer,
            returned_as: None,
        })
    };
    let Some(parent) = body.parent(whole) else { return returning(body, None) };
    match &body.body[parent] {
        Expr::Return(_) => returning(body, body.enclosing_closure(parent)),
        Expr::Closure(_) | Expr::Async { .. } => returning(body, Some(parent)),
        Expr::Array(elements) => plain(elements.clone(), None),
        &Expr::Assign { target, .. } => {
            let local = body.local_at(target)?;
            let assigned = body.uses(local).filter_map(|id| body.assigned_to(id));
            plain(body.initializer(local).into_iter().chain(assigned).collect(), body.initializer(local))
        }
        Expr::MethodCall { receiver, args, .. } if body.arms(whole).len() == 1 => {
            let (local, position) = (body.local_at(*receiver)?, args.iter().position(|&it| it == whole)?);
            let method = body.callee(parent)?;
            let calls = body.uses(local).filter_map(|id| body.parent(id)).filter(|&it| body.callee(it) == Some(method));
            let alike = calls.filter_map(|call| match &body.body[call] {
                Expr::MethodCall { args, .. } => args.get(position).copied(),
                _ => None,
            });
            plain(listed_in(body, local).into_iter().chain(alike).collect(), None)
        }
        _ => plain(vec![whole], body.lets().any(|(_, value)| value == whole).then_some(whole)),
    }
}

/// The elements that a collection starts with, as in `vec![a, b]`.
fn listed_in(body: &Body<'_, '_>, local: LocalId) -> Vec<ExprId> {
    let mut inside = body.initializer(local).into_iter().flat_map(|value| body.within(value));
    inside
        .find_map(|id| if let Expr::Array(elements) = &body.body[id] { Some(elements.clone()) } else { None })
        .unwrap_or_default()
}

/// The async block that is the body of an `async fn`.
fn own_frame(body: &Body<'_, '_>) -> Option<ExprId> {
    Some(body.body.root).filter(|&root| is_async_fn_body(body.cx, body.site(root)))
}

fn returning(body: &Body<'_, '_>, closure: Option<ExprId>) -> Option<Meeting> {
    let declared = body.cx.program.declared_opaques(body.owner);
    let mut written = declared.iter().copied().filter(|&opaque| body.cx.origin(opaque) == OpaqueOrigin::Return);
    let returned_as = written.next().filter(|_| closure == own_frame(body));
    Some(Meeting { arms: body.results(closure), initializer: None, returned_as })
}

/// The bounds as they are written, less what only an opaque can have.
fn object_of_bounds(body: &Body<'_, '_>, opaque: DefId) -> Option<Object> {
    let cx = body.cx;
    let mut traits = traits_of(body, cx.identity(opaque));
    let (principal, mut written) = (traits.next()?, bounds::of(cx.impl_trait(opaque)?.syntax()));
    written.retain(|it| it.lifetime().is_none() && it.question_mark_token().is_none() && it.use_token().is_none());
    let is_object = traits.next().is_none() && !written.iter().any(|bound| holds_impl_trait(bound.syntax()));
    is_object.then(|| object_of_trait(body, principal, written.iter().map(ast::TypeBound::to_string).collect()))
}

/// The trait that an opaque declares, or `Future` for an async block, with the values of its associated types.
fn object_like(body: &Body<'_, '_>, ty: Ty) -> Option<Object> {
    let cx = body.cx;
    let principal = match ty.kind() {
        Kind::Coroutine(_) => cx.program.lang_item(Lang::Future)?,
        _ => traits_of(body, cx.as_opaque(ty).map(|_| ty)?).next()?,
    };
    if cx.program.generics(principal).params.len() > 1 {
        return object_of_bounds(body, cx.as_opaque(ty)?).filter(|_| !ty.has(Flags::TYPE_PARAM));
    }
    let associated = with_supertraits(cx, principal).into_iter().flat_map(|def| cx.program.members(def).to_vec());
    let associated = associated.filter(|member| member.kind == MemberKind::Type).map(|member| {
        let value = cx.engine(body.owner).reveal(Ty::new(Kind::Projection(member.def), [ty]), body.owner);
        let code = value.and_then(|value| print::code(cx, with_holes(cx, value), body.owner));
        format!("{} = {}", member.name, code.as_deref().unwrap_or("_"))
    });
    let (path, values) = (cx.source.path_from(principal, body.owner)?, associated.collect::<Vec<_>>().join(", "));
    Some(object_of_trait(body, principal, vec![if values.is_empty() { path } else { format!("{path}<{values}>") }]))
}

fn object_of_trait(body: &Body<'_, '_>, principal: DefId, bounds: Vec<String>) -> Object {
    let cx = body.cx;
    let takes_a_pin = |member: &Member| {
        let is_method = member.kind == MemberKind::Method;
        is_method && cx.program.signature(member.def).inputs[0].def().is_some_and(|def| Some(def) == pin_type(body))
    };
    Object { bounds, name: cx.name(principal), is_polled: cx.program.members(principal).iter().any(takes_a_pin) }
}

/// The traits among an opaque's bounds that are no mere markers.
fn traits_of(body: &Body<'_, '_>, opaque: Ty) -> impl Iterator<Item = DefId> {
    let cx = body.cx;
    own_bounds(cx, opaque).filter_map(move |bound| match bound.kind {
        PredicateKind::Trait(def) if cx.is_lang(def, &[Lang::Sized, Lang::MetaSized]) => None,
        PredicateKind::Trait(def) => Some(def).filter(|&def| !cx.program.trait_flags(def).is_auto),
        _ => None,
    })
}

/// `Pin`, which is what a future is polled through.
fn pin_type(body: &Body<'_, '_>) -> Option<DefId> {
    let members = body.cx.program.members(body.cx.program.lang_item(Lang::Future)?);
    let poll = members.iter().find(|member| member.kind == MemberKind::Method)?;
    body.cx.program.signature(poll.def).inputs[0].def()
}

fn pin_path(body: &Body<'_, '_>) -> Option<String> {
    body.cx.source.path_from(pin_type(body)?, body.owner)
}
