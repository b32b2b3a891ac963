//! Turns an answer about an auto trait into code that rustc accepts or rejects.
//!
//! A probe is a sibling of the function, with the same parameters, that calls it and asks the trait of the result.
//! It stands alone on its line, so the lines of rustc's errors say which probes failed. On the line above stands its
//! control, which asks only `Sized`: if that fails, the probe says nothing.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use quote::{format_ident, quote};
use syn::{FnArg, GenericParam, WherePredicate, parse_quote};

use crate::functions::OpaqueFn;
use crate::product::AutoTrait;
use crate::rustc::Finding;

/// Always rejected. If it is not, rustc stopped before it checked any body.
const SENTINEL: &str = "const _: fn() = || { fn holds<T: Send>() {} holds::<*const ()>() };";

pub struct Question<'a> {
    pub function: &'a OpaqueFn,
    pub auto_trait: &'static str,
    pub ours: Option<&'a AutoTrait>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    Wrong,
    Unknown,
    NotProbed,
}

/// A source file with probes in it.
pub struct ProbedFile {
    name: String,
    pub text: String,
    answers: Vec<ProbedAnswer>,
    sentinel_line: usize,
}

struct ProbedAnswer {
    description: String,
    /// The line of each probe and whether the answer says that it compiles, or the outcome if there can be no probe.
    probes: Result<Vec<(usize, bool)>, Outcome>,
}

/// Part of what an answer says: that the trait holds, or does not, under these assumptions.
struct Claim {
    assumptions: Vec<WherePredicate>,
    holds: bool,
}

impl ProbedFile {
    /// `questions` come in the order of their functions.
    pub fn new<'a>(name: &str, source: &str, questions: impl Iterator<Item = Question<'a>>) -> ProbedFile {
        let mut file = ProbedFile { name: name.to_owned(), text: String::new(), answers: Vec::new(), sentinel_line: 0 };
        let mut copied = 0;
        for question in questions {
            let Question { function, auto_trait, ours } = question;
            file.text += &source[copied..function.body_end];
            copied = function.body_end;
            let mut probe = |claim: Claim| {
                file.add_line(&probe_code(function, "Sized", &claim.assumptions, file.text.len()));
                (file.add_line(&probe_code(function, auto_trait, &claim.assumptions, file.text.len())), claim.holds)
            };
            let probes = claims(function, ours).map(|claims| claims.into_iter().map(&mut probe).collect());
            let ours = ours.unwrap_or(&AutoTrait::Unknown);
            let description =
                format!("{name}:{}: `{}`: {auto_trait}: {ours:?}", function.line, function.signature.ident);
            file.answers.push(ProbedAnswer { description, probes });
        }
        file.text += &source[copied..];
        file.sentinel_line = file.add_line(SENTINEL);
        file
    }

    /// The outcome of each question, given rustc's errors. All but the right ones are printed.
    pub fn outcomes(&self, errors: &[Finding]) -> Result<Vec<Outcome>> {
        let failed: HashSet<_> =
            errors.iter().filter(|error| error.file == self.name).map(|error| error.line).collect();
        ensure!(failed.contains(&self.sentinel_line), "rustc did not check the probes: {:?}", errors.first());
        let outcome = |answer: &ProbedAnswer| {
            let outcome = match &answer.probes {
                Err(outcome) => *outcome,
                Ok(probes) => {
                    let telling = || probes.iter().filter(|(line, _)| !failed.contains(&(line - 2)));
                    if telling().any(|(line, holds)| failed.contains(line) == *holds) {
                        Outcome::Wrong
                    } else if telling().count() < probes.len() {
                        Outcome::NotProbed
                    } else {
                        Outcome::Right
                    }
                }
            };
            if outcome != Outcome::Right {
                eprintln!("{outcome:?}: {}", answer.description);
            }
            outcome
        };
        Ok(self.answers.iter().map(outcome).collect())
    }

    /// Returns the number of the new line, which is two more than that of a line added just before.
    fn add_line(&mut self, code: &str) -> usize {
        self.text += &format!("\n{code}\n");
        self.text.lines().count()
    }
}

fn claims(function: &OpaqueFn, ours: Option<&AutoTrait>) -> Result<Vec<Claim>, Outcome> {
    let unconditionally = |holds| Claim { assumptions: Vec::new(), holds };
    match ours {
        None | Some(AutoTrait::Unknown) => Err(Outcome::Unknown),
        Some(AutoTrait::Yes) => Ok(vec![unconditionally(true)]),
        Some(AutoTrait::When { when }) => {
            let conditions = when.iter().map(|condition| syn::parse_str(condition)).collect::<Result<_, _>>();
            let assumptions = conditions.map_err(|_| Outcome::NotProbed)?;
            Ok(vec![unconditionally(false), Claim { assumptions, holds: true }])
        }
        Some(AutoTrait::No) => {
            let generics = function.impl_generics.iter().chain([&function.signature.generics]);
            let parameters = generics.flat_map(|generics| generics.type_params()).map(|parameter| &parameter.ident);
            let assumptions = parameters.map(|parameter| parse_quote!(#parameter: Send + Sync + Unpin)).collect();
            Ok(vec![Claim { assumptions, holds: false }])
        }
    }
}

fn probe_code(function: &OpaqueFn, required: &str, assumptions: &[WherePredicate], unique: usize) -> String {
    let mut generics = function.signature.generics.clone();
    generics.make_where_clause().predicates.extend(assumptions.iter().cloned());
    let where_clause = &generics.where_clause;
    let generic_arguments = generics.params.iter().filter_map(|parameter| match parameter {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    });
    let inputs = function.signature.inputs.iter().enumerate().map(|(index, input)| match input {
        FnArg::Receiver(receiver) => (quote!(#receiver), quote!(self)),
        FnArg::Typed(parameter) => {
            let (name, ty) = (format_ident!("argument_{index}"), &parameter.ty);
            (quote!(#name: #ty), quote!(#name))
        }
    });
    let (parameters, arguments): (Vec<_>, Vec<_>) = inputs.unzip();
    let (name, callee) = (format_ident!("probe_{unique}"), &function.signature.ident);
    let (required, path) = (format_ident!("{required}"), function.impl_generics.as_ref().map(|_| quote!(Self::)));
    let code = quote! {
        fn #name #generics (#(#parameters),*) #where_clause {
            fn probe_requires<T: #required>(_: T) {}
            probe_requires(unsafe { #path #callee::<#(#generic_arguments),*>(#(#arguments),*) });
        }
    };
    code.to_string()
}

#[cfg(test)]
mod tests {
    use opaque_fixtures::{Rules, Solver};

    use super::Outcome::{NotProbed, Right, Unknown, Wrong};
    use super::*;
    use crate::functions::opaque_fns;
    use crate::rustc::{PROGRAM_FILE, Rustc};

    /// The outcomes of answering yes, no, "when `T: Send`" and unknown for the one function in `source`.
    fn outcomes(source: &str) -> Vec<Outcome> {
        let rustc = Rustc::for_rules(Rules::Current).unwrap();
        let judge = |text: &str| rustc.judge_program(text, 2024, Solver::Old).unwrap();
        let functions = opaque_fns(source, PROGRAM_FILE, &judge(source).opaques).unwrap();
        let [function] = &functions[..] else { panic!("expected one function") };
        let answers =
            [AutoTrait::Yes, AutoTrait::No, AutoTrait::When { when: vec!["T: Send".into()] }, AutoTrait::Unknown];
        let questions = answers.iter().map(|ours| Question { function, auto_trait: "Send", ours: Some(ours) });
        let file = ProbedFile::new(PROGRAM_FILE, source, questions);
        file.outcomes(&judge(&file.text).errors).unwrap()
    }

    #[test]
    fn only_the_true_answer_is_right() {
        assert_eq!(outcomes("fn é<T>((_, _): (T, u8)) -> impl Sized {}"), [Right, Wrong, Wrong, Unknown]);
        assert_eq!(outcomes("mod m { async unsafe fn f<T>(_: *const T) {} }"), [Wrong, Right, Wrong, Unknown]);
        let method = "struct S<T>(T); impl<T> S<T> { fn f<const N: usize>(&mut self) -> impl Sized { self } }";
        assert_eq!(outcomes(method), [Wrong, Wrong, Right, Unknown]);
    }

    #[test]
    fn a_condition_that_does_not_compile_proves_nothing() {
        assert_eq!(outcomes("async fn f(_: impl Sized) {}")[2], NotProbed);
    }

    #[test]
    fn functions_that_are_not_compiled_are_left_out() {
        assert_eq!(outcomes("#[cfg(false)] async fn f() {}\nasync fn g() {}")[0], Right);
    }
}
