//! `format_args!`, lowered to what decides its types and no more:
//!
//! ```text
//! match (&a, &b) { (x, y) => Arguments using Display::fmt(x, _), Debug::fmt(y, _) }
//! ```
//!
//! rust-analyzer's own desugaring follows the private API of one version of std. Only the arguments and their
//! traits are read from it.

use opaque_solver::{Args, IntTy, Kind, Mutability, Symbol, Ty};
use opaque_typeck::body::{Arm, Expr, ExprId, LocalId, Pat, Path, Positional, Statement};
use ra_ap_hir_def::expr_store::path;
use ra_ap_hir_def::{AdtId, HasModule, ModuleId, hir};

use super::{BodyLowering, Origin, unknown};
use crate::items::library::{library, type_named};

/// The constructor that rust-analyzer calls for each kind of placeholder, and the trait that it needs.
const TRAITS: [(&str, &str); 9] = [
    ("new_display", "Display"),
    ("new_debug", "Debug"),
    ("new_lower_exp", "LowerExp"),
    ("new_upper_exp", "UpperExp"),
    ("new_octal", "Octal"),
    ("new_pointer", "Pointer"),
    ("new_binary", "Binary"),
    ("new_lower_hex", "LowerHex"),
    ("new_upper_hex", "UpperHex"),
];

impl<'a> BodyLowering<'a> {
    pub(super) fn format_args(&mut self, id: hir::ExprId) -> Expr {
        let db = self.db;
        let Some(arguments) = library(self.db).FormatArguments else {
            return unknown("the standard library has no `fmt::Arguments`", Vec::new());
        };
        let ty = Ty::new(Kind::Adt(self.db.id(AdtId::from(arguments))), [Ty::erased()]);
        let (values, placeholders) = self.format_parts(id);
        if values.is_empty() {
            return Expr::Typed { ty, operands: Vec::new() };
        }

        let (mut borrows, mut pats, mut locals) = (Vec::new(), Vec::new(), Vec::new());
        for &value in &values {
            let place = self.expr(value);
            borrows.push(self.push_expr(Expr::Borrow { is_raw: false, mutability: Mutability::Shared, place }));
            let local = self.new_local(Symbol::new("<format argument>"));
            pats.push(self.push_pat(Pat::Binding { local, by_ref: None, is_mut: false, subpattern: None }));
            locals.push(local);
        }
        let whole = self.origin;
        let mut operands = Vec::new();
        for (index, constructor) in placeholders.into_iter().filter(|&(index, _)| index < values.len()) {
            let has_syntax = self.source_map.expr_syntax(values[index]).is_ok();
            self.origin = if has_syntax { Origin::Within(values[index].into()) } else { whole };
            operands.extend(self.placeholder(arguments.module(db), constructor, locals[index]));
        }
        self.origin = whole;

        let arm = Arm {
            pat: self.push_pat(Pat::Tuple(Positional { pats, rest_at: None })),
            guard: None,
            body: self.push_expr(Expr::Typed { ty, operands }),
        };
        Expr::Match { scrutinee: self.push_expr(Expr::Tuple(borrows)), arms: vec![arm] }
    }

    /// The arguments, and for each placeholder the argument's index and the constructor's name.
    fn format_parts(&self, id: hir::ExprId) -> (Vec<hir::ExprId>, Vec<(usize, &'a str)>) {
        let source = self.source;
        let (mut values, mut placeholders) = (Vec::new(), Vec::new());
        let hir::Expr::Block { statements, .. } = &source[id] else { return (values, placeholders) };
        for statement in statements {
            match *statement {
                hir::Statement::Let { initializer: Some(list), .. } => match &source[list] {
                    hir::Expr::Tuple { exprs } => {
                        exprs.iter().for_each(|&borrow| source.walk_child_exprs(borrow, |value| values.push(value)));
                    }
                    hir::Expr::Array(hir::Array::ElementList { elements }) => {
                        placeholders.extend(elements.iter().filter_map(|&call| self.placeholder_parts(call)));
                    }
                    _ => {}
                },
                hir::Statement::Expr { expr, .. } => values.push(expr),
                _ => {}
            }
        }
        (values, placeholders)
    }

    fn placeholder_parts(&self, call: hir::ExprId) -> Option<(usize, &'a str)> {
        let hir::Expr::Call { callee, args } = &self.source[call] else { return None };
        let hir::Expr::Path(path::Path::LangItem(_, Some(constructor))) = &self.source[*callee] else { return None };
        let hir::Expr::Field { name, .. } = &self.source[*args.first()?] else { return None };
        Some((name.as_tuple_index()?, constructor.as_str()))
    }

    fn placeholder(&mut self, fmt: ModuleId, constructor: &str, borrowed: LocalId) -> Option<ExprId> {
        let Some((_, trait_name)) = TRAITS.iter().find(|(known, _)| *known == constructor) else {
            return Some(self.width_or_precision(borrowed));
        };
        let def = self.db.members(type_named(self.db, fmt, trait_name)?).first()?.def;
        let callee = self.push_expr(Expr::Path(Path::Item { def, args: Args::new(&[Kind::Hole.into()]) }));
        let value = self.push_expr(Expr::Local(borrowed));
        let formatter = self.push_expr(Expr::Typed { ty: Kind::Hole.into(), operands: Vec::new() });
        Some(self.push_expr(Expr::Call { callee, args: vec![value, formatter] }))
    }

    fn width_or_precision(&mut self, borrowed: LocalId) -> ExprId {
        let statement = Statement::Let {
            pat: self.push_pat(Pat::Wildcard),
            ty: Some(Ty::reference(Ty::erased(), Kind::Int(IntTy::Usize).into(), Mutability::Shared)),
            value: Some(self.push_expr(Expr::Local(borrowed))),
            otherwise: None,
        };
        self.push_expr(Expr::Block { statements: vec![statement], tail: None })
    }
}
