//! The guards and senders that a value owns. The type says where one may be, and the value whether it is there.

use opaque_solver::{AdtKind, DefId, Flags, InferCtxt, Kind, Lang, Predicate, Ty, Verdict};
use rustc_hash::FxHashMap;

use super::OwnTypes;
use super::library::{self, Blocks, Mode, TypeRole};
use super::value::{Object, Value};
use crate::Engine;
use crate::layout::revealed;
use crate::mir::Projection;

/// How many types down a lock or a guard is looked for.
const MAX_DEPTH: usize = 10;

pub(super) struct Holding {
    pub ty: Ty,
    pub blocks: Option<Blocks>,
    pub mode: Mode,
    pub object: Object,
    /// The fields that lead to it.
    pub steps: Vec<Projection>,
    /// It is there on every path.
    pub is_sure: bool,
}

/// What the analysis asks of types, as one item sees them.
pub(super) struct Types<'e> {
    pub engine: &'e Engine<'e>,
    pub own: &'e OwnTypes,
    infcx: InferCtxt<'e>,
    roles: FxHashMap<DefId, Option<TypeRole>>,
    owners: FxHashMap<Ty, bool>,
    leaders: FxHashMap<Ty, bool>,
}

#[derive(Clone, Copy)]
struct Walk {
    depth: usize,
    is_sure: bool,
    /// Whether what is optional counts as there.
    trusts_options: bool,
}

impl<'e> Types<'e> {
    pub fn new(engine: &'e Engine<'e>, within: DefId, own: &'e OwnTypes) -> Self {
        let (roles, owners, leaders) = Default::default();
        Types { engine, own, infcx: engine.revealing(within), roles, owners, leaders }
    }

    pub fn role(&mut self, ty: Ty) -> Option<TypeRole> {
        let Kind::Adt(def) = ty.kind() else { return None };
        let listed =
            || library::role_of(self.engine.program, def).or(self.own.iter().find(|it| it.0 == def).map(|it| it.1));
        *self.roles.entry(def).or_insert_with(listed)
    }

    pub fn reveal(&mut self, ty: Ty) -> Ty {
        if ty.is_alias() { revealed(&mut self.infcx, ty).unwrap_or(ty) } else { ty }
    }

    pub fn is_future(&mut self, ty: Ty) -> bool {
        let goal = self.engine.program.lang_item(Lang::Future).map(|future| Predicate::implements(future, [ty]));
        goal.is_some_and(|goal| self.infcx.probe(|infcx| infcx.evaluate(goal).verdict) == Verdict::Holds)
    }

    pub fn output_of(&mut self, future: Ty) -> Option<Ty> {
        let output = self.infcx.cx.associated_type(Lang::Future, "Output").filter(|_| self.is_future(future))?;
        Some(self.reveal(Ty::new(Kind::Projection(output), [future])))
    }

    /// Through references and pointers.
    pub fn target(&mut self, ty: Ty) -> Ty {
        let ty = self.reveal(ty);
        match (ty.kind(), self.role(ty)) {
            (Kind::Ref(_), _) => self.target(ty.referent()),
            (_, Some(TypeRole::SharedPointer | TypeRole::Box)) => self.target(ty.args()[0]),
            _ => ty,
        }
    }

    pub fn guard_in(&mut self, ty: Ty) -> Option<(Blocks, Mode)> {
        self.holdings(ty, &Value::object(None, None)).into_iter().find_map(|it| Some((it.blocks?, it.mode)))
    }

    pub fn holdings(&mut self, ty: Ty, value: &Value) -> Vec<Holding> {
        let mut found = Vec::new();
        self.collect(ty, value, Walk { depth: 0, is_sure: true, trusts_options: true }, &mut Vec::new(), &mut found);
        found
    }

    fn collect(&mut self, ty: Ty, value: &Value, walk: Walk, steps: &mut Vec<Projection>, found: &mut Vec<Holding>) {
        match value {
            Value::Nothing | Value::Unknown | Value::Ref(..) => return,
            _ if walk.depth > MAX_DEPTH || !self.may_own(ty, 0) => return,
            Value::Maybe(inner) => return self.collect(ty, inner, Walk { is_sure: false, ..walk }, steps, found),
            Value::Disturbed(inner) => {
                return self.collect(ty, inner, Walk { trusts_options: false, ..walk }, steps, found);
            }
            Value::Raced(_, inner) => return self.collect(ty, inner, walk, steps, found),
            _ => {}
        }
        let (ty, inner) = (self.reveal(ty), Walk { depth: walk.depth + 1, ..walk });
        let mut hold = |blocks, mode| {
            let holding = |object: &Object| Holding {
                ty,
                blocks,
                mode,
                object: object.clone(),
                steps: steps.clone(),
                is_sure: walk.is_sure,
            };
            found.extend(value.as_object().map(holding));
        };
        match self.role(ty) {
            Some(TypeRole::Guard(blocks, mode)) => hold(Some(blocks), mode),
            Some(TypeRole::Sender) if walk.trusts_options => hold(None, Mode::Channel),
            Some(TypeRole::Box) => self.collect(ty.args()[0], value, inner, steps, found),
            Some(TypeRole::Optional { argument, .. }) if walk.trusts_options => {
                self.collect(ty.args()[argument], value, inner, steps, found)
            }
            Some(TypeRole::Collection) if walk.trusts_options => {
                let any = [value.part(Projection::Index)];
                let elements = if value.elements().next().is_some() {
                    Vec::from_iter(value.elements())
                } else {
                    any.iter().collect()
                };
                for (ty, element) in ty.args().into_iter().flat_map(|ty| elements.iter().map(move |it| (ty, it))) {
                    self.collect(ty, element, inner, steps, found);
                }
            }
            Some(_) => {}
            None => {
                // How a library uses an `Option` of its own is not known.
                let is_foreign = matches!(ty.kind(), Kind::Adt(def) if !self.engine.program.can_be_edited(def));
                let inner = Walk { trusts_options: walk.trusts_options && !is_foreign, ..inner };
                let whole =
                    value.as_work().and_then(|closure| closure.args.first()).filter(|_| ty.closure_parts().is_some());
                for (step, field) in self.fields(ty) {
                    if inner.trusts_options || !matches!(step, Projection::VariantField { .. }) {
                        steps.push(step);
                        self.collect(field, &whole.unwrap_or(value).part(step), inner, steps, found);
                        steps.pop();
                    }
                }
            }
        }
    }

    /// What lies in the memory of a value. An array has its first element for all.
    pub fn fields(&mut self, ty: Ty) -> Vec<(Projection, Ty)> {
        match ty.kind() {
            Kind::Tuple => (0..).map(Projection::Field).zip(ty.args()).collect(),
            Kind::Array => vec![(Projection::Element(0), ty.args()[0])],
            Kind::Closure(_) | Kind::AsyncClosure(_) => ty.captures().map(|it| self.fields(it)).unwrap_or_default(),
            Kind::Adt(def) => {
                let adt = self.engine.program.adt(def);
                let variants = adt.variants.iter().filter(|_| adt.kind != AdtKind::Union).enumerate();
                let step = |variant, field| match adt.variants.len() {
                    1 => Projection::Field(field),
                    _ => Projection::VariantField { variant, field },
                };
                let of_variant = |(variant, it): (usize, &opaque_solver::Variant)| {
                    Vec::from_iter(
                        it.fields.iter().enumerate().map(|(field, it)| (step(variant, field), it.ty.subst(&ty.args()))),
                    )
                };
                variants.flat_map(of_variant).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether some value of the type owns a guard or a sender. A library's type can have a guard only by a parameter.
    pub fn may_own(&mut self, ty: Ty, depth: usize) -> bool {
        if let Some(&known) = self.owners.get(&ty) {
            return known;
        }
        self.owners.insert(ty, false);
        let shown = self.reveal(ty);
        let parts = match (self.role(shown), shown.kind()) {
            (Some(TypeRole::Guard(..) | TypeRole::Sender), _) => None,
            (Some(TypeRole::Box | TypeRole::Optional { .. } | TypeRole::Collection), _) => Some(shown.args().to_vec()),
            (None, Kind::Adt(def)) if shown.args().is_empty() && !self.engine.program.can_be_edited(def) => {
                Some(Vec::new())
            }
            (None, _) if depth < MAX_DEPTH => Some(self.fields(shown).into_iter().map(|it| it.1).collect()),
            _ => Some(Vec::new()),
        };
        let may_own = parts.is_none_or(|parts| parts.into_iter().any(|part| self.may_own(part, depth + 1)));
        self.owners.insert(ty, may_own);
        may_own
    }

    /// Whether a lock, a guard or a channel can be reached from a value of the type, by the project's own fields.
    pub fn leads_to_lock(&mut self, ty: Ty, depth: usize) -> bool {
        if let Some(&known) = self.leaders.get(&ty) {
            return known;
        }
        self.leaders.insert(ty, false);
        let fields = match ty.kind() {
            Kind::Adt(def) if depth < MAX_DEPTH && self.engine.program.can_be_edited(def) => self.fields(ty),
            _ => Vec::new(),
        };
        let args = ty.args().into_iter().filter(|_| !ty.has(Flags::CLOSURE) || ty.closure_site().is_none());
        let leads =
            matches!(self.role(ty), Some(TypeRole::Lock | TypeRole::Guard(..) | TypeRole::Sender | TypeRole::Receiver))
                || args.chain(fields.into_iter().map(|it| it.1)).any(|part| self.leads_to_lock(part, depth + 1));
        self.leaders.insert(ty, leads);
        leads
    }

    /// Whether a clone leads to the same locks and channels as the value itself.
    pub fn clone_is_shared(&mut self, ty: Ty, depth: usize) -> bool {
        let parts = match (self.role(ty), ty.kind()) {
            (Some(TypeRole::SharedPointer | TypeRole::Sender | TypeRole::Receiver), _) | (_, Kind::Ref(_)) => {
                return true;
            }
            _ if !self.leads_to_lock(ty, 0) => return true,
            (Some(TypeRole::Optional { .. } | TypeRole::Box), _) | (_, Kind::Tuple) => ty.args().to_vec(),
            (None, Kind::Adt(def)) if depth < MAX_DEPTH && self.derives_clone(ty, def) => {
                self.fields(ty).into_iter().map(|it| it.1).collect()
            }
            _ => return false,
        };
        parts.into_iter().all(|part| self.clone_is_shared(part, depth + 1))
    }

    /// A derived impl has no methods of its own.
    fn derives_clone(&self, ty: Ty, def: DefId) -> bool {
        let program = self.engine.program;
        let impls = program
            .lang_item(Lang::Clone)
            .map(|it| program.trait_impls(program.impl_scope(def), it, opaque_solver::Head::of(ty)));
        impls.is_some_and(|all| {
            all.iter().any(|&it| program.impl_header(it).args[0].kind() == ty.kind() && program.members(it).is_empty())
        })
    }
}
