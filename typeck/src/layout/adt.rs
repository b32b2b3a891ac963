//! Structs, enums and unions.

use opaque_solver::{AdtKind, DefId, Flags, Kind, Lang, Predicate, Ty, Verdict};
use rustc_abi::{Align, BackendRepr, Integer, Niche, ReprFlags, ReprOptions, Size};
use rustc_index::IndexVec;

use super::{Layout, Layouts, NoSize, borrowed, fitting, unknown};

/// What decides the layout of a struct, enum or union, besides its fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Representation {
    pub options: ReprOptions,
    /// One for each variant of an enum.
    pub discriminants: Vec<i128>,
    /// As `UnsafeCell` does.
    pub hides_niches: bool,
    /// The first and last value that its number or pointer may have. The range may wrap around.
    pub valid_range: (Option<i128>, Option<i128>),
}

impl Layouts<'_> {
    pub(super) fn adt(&mut self, def: DefId, ty: Ty) -> Result<Layout, NoSize> {
        let program = self.engine.program;
        if program.is_abridged(program.item(def).krate) {
            return unknown("the embedded standard library does not have the fields of its types");
        }
        let (adt, representation) = (program.adt(def), program.representation(def).map_err(NoSize::Unknown)?);
        let Representation { mut options, discriminants, hides_niches, valid_range } = representation;
        let fields = adt.variants.iter().map(|it| self.all(it.fields.iter().map(|field| field.ty.subst(&ty.args()))));
        let fields = fields.collect::<Result<Vec<_>, _>>()?;
        let fields: Vec<Vec<&Layout>> = fields.iter().map(|variant| borrowed(variant)).collect();
        let variants: IndexVec<usize, IndexVec<usize, _>> = fields.iter().map(IndexVec::from_iter).collect();
        if adt.kind == AdtKind::Union {
            return fitting(self.calculator().layout_of_union(&options, &variants));
        }
        if options.simd() {
            let bytes: u64 = fields.iter().flatten().map(|field| field.size.bytes()).sum();
            options =
                ReprOptions { align: Align::from_bytes(bytes.next_power_of_two()).ok(), ..ReprOptions::default() };
        }
        if self.infcx.cx.lang_of(def) == Some(Lang::Box) {
            options.flags.insert(ReprFlags::IS_LINEAR);
        }
        let is_enum = adt.kind == AdtKind::Enum;
        let tail = adt.variants.first().and_then(|it| it.fields.last()).filter(|_| !is_enum);
        let always_sized = tail.is_none_or(|field| self.is_always_sized(def, field.ty));
        let tag = |min: i128, max: i128| match options.int {
            Some(written) => (Integer::from_attr(&self.target, written), written.is_signed()),
            None => {
                let least = if options.c() { self.target.c_enum_min_size } else { Integer::I8 };
                let fit = if min < 0 {
                    Integer::fit_signed(min).max(Integer::fit_signed(max))
                } else {
                    Integer::fit_unsigned(max as u128)
                };
                (fit.max(least), min < 0)
            }
        };
        let discriminants = discriminants.into_iter().enumerate();
        let calculated = self.calculator().layout_of_struct_or_enum(
            &options,
            &variants,
            is_enum,
            hides_niches,
            tag,
            discriminants,
            always_sized,
        );
        fitting(calculated).map(|layout| self.restricted(layout, valid_range))
    }

    /// A last field that may be unsized for other arguments stays last for all.
    fn is_always_sized(&self, adt: DefId, field: Ty) -> bool {
        let sized = self.engine.program.lang_item(Lang::Sized).filter(|_| field.has(Flags::TYPE_PARAM));
        matches!(field.kind(), Kind::Ref(_) | Kind::Ptr(_))
            || sized.is_none_or(|sized| {
                let goal = Predicate::implements(sized, [field.erase_regions()]);
                self.engine.revealing(adt).evaluate(goal).verdict == Verdict::Holds
            })
    }

    fn restricted(&self, mut layout: Layout, (start, end): (Option<i128>, Option<i128>)) -> Layout {
        let (BackendRepr::Scalar(scalar) | BackendRepr::ScalarPair(scalar, _)) = &mut layout.backend_repr else {
            return layout;
        };
        if start.or(end).is_some() {
            let size = scalar.size(&self.target);
            let range = scalar.valid_range_mut();
            range.start = start.map_or(range.start, |it| size.truncate(it as u128));
            range.end = end.map_or(range.end, |it| size.truncate(it as u128));
            let niches = layout.largest_niche.into_iter().chain(Niche::from_scalar(&self.target, Size::ZERO, *scalar));
            layout.largest_niche = niches.max_by_key(|niche| niche.available(&self.target));
        }
        layout
    }
}
