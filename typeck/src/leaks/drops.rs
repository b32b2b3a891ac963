//! Whether dropping a value may run code, as far as the body that has it can tell.

use opaque_solver::{
    AdtKind, DefId, DefiningAnchor, Flags, Head, InferCtxt, Kind, Lang, Mode, Predicate, Scalar, Ty, Verdict,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Engine;

/// A type whose fields grow without end is an error, but may be half typed.
const MAX_PARTS: usize = 4096;

pub(super) struct Drops<'a> {
    infcx: InferCtxt<'a>,
    known: FxHashMap<Ty, bool>,
}

impl<'a> Drops<'a> {
    pub fn new(engine: &'a Engine<'_>, owner: DefId) -> Self {
        let infcx = InferCtxt::new(engine.cx(), engine.env(owner), Mode::new(DefiningAnchor::Error));
        Drops { infcx, known: FxHashMap::default() }
    }

    pub fn has_destructor(&mut self, ty: Ty) -> bool {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        let found = loop {
            let Some(part) = pending.pop() else { break false };
            match self.dropped_parts(part) {
                Some(parts) if seen.len() < MAX_PARTS => {
                    pending.extend(parts.into_iter().filter(|&it| seen.insert(it)))
                }
                _ => break true,
            }
        };
        self.known.insert(ty, found);
        found
    }

    /// `None` if the type itself has a destructor, or may have.
    fn dropped_parts(&mut self, ty: Ty) -> Option<Vec<Ty>> {
        let (cx, args) = (self.infcx.cx, ty.args());
        match ty.kind() {
            Kind::Adt(_) if cx.is_lang_adt(ty, Lang::ManuallyDrop) => Some(Vec::new()),
            Kind::Adt(def) => {
                let impls =
                    cx.program.trait_impls(self.infcx.env().scope(), cx.program.lang_item(Lang::Drop)?, Head::of(ty));
                let adt = impls.is_empty().then(|| cx.program.adt(def))?;
                let fields = adt.variants.iter().flat_map(|it| &it.fields).filter(|_| adt.kind != AdtKind::Union);
                fields.map(|field| self.normalized(field.ty.subst(&args))).collect()
            }
            Kind::Array if args[1].kind() == Kind::Const(Scalar::Int(0)) => Some(Vec::new()),
            Kind::Array | Kind::Slice => Some(vec![args[0]]),
            Kind::Tuple => Some(args.to_vec()),
            Kind::Closure(_) | Kind::AsyncClosure(_) => Some(vec![ty.closure_parts()?.captures]),
            Kind::Param(_) | Kind::Projection(_) | Kind::Opaque(_) => {
                let is_copy = Predicate::implements(cx.program.lang_item(Lang::Copy)?, [ty]);
                (self.infcx.probe(|infcx| infcx.evaluate(is_copy).verdict) == Verdict::Holds).then(Vec::new)
            }
            Kind::Coroutine(_) | Kind::Dyn | Kind::Unknown(_) => None,
            _ => Some(Vec::new()),
        }
    }

    fn normalized(&mut self, ty: Ty) -> Option<Ty> {
        Some(self.infcx.probe(|infcx| infcx.normalize(ty.erase_regions()))).filter(|ty| !ty.has(Flags::VAR))
    }
}
