//! Asks the solver goals that are written as where-clauses.
//!
//! `X` and `Y` are inference variables. `T` is a parameter, about which `if CLAUSES => GOAL` assumes something.
//! `A: Is<B>` equates two types. An answer is `holds`, `ambiguous` or `fails`, then optionally `, X = TYPE`.

use opaque_solver::{Args, Cache, Context, DefId, DefiningAnchor, Env, InferCtxt, Mode, Reveal, Rules, Ty, Verdict};
use opaque_typeck::{Engine, SourceProgram};

use crate::support::Source;

pub struct Goals {
    pub source: Source,
    written: Vec<(String, String)>,
}

/// Where a goal is asked.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    Outside,
    /// In a body that may define the opaques of these aliases.
    Defining(&'static [&'static str]),
    AfterTypeChecking,
}

/// Asserts each goal's answer.
#[track_caller]
pub fn check(rules: &[Rules], scope: Scope, program: &str, goals: &[(&str, &str)]) {
    let goals = Goals::new(program, goals);
    for &rules in rules {
        let cache = Cache::default();
        for (index, (goal, expected)) in goals.written.iter().enumerate() {
            assert_eq!(goals.answer(index, rules, scope, &cache), *expected, "`{goal}` under {rules:?}");
        }
    }
}

impl Goals {
    pub fn new(program: &str, goals: &[(&str, &str)]) -> Goals {
        let mut text =
            format!("{program}\ntrait Is<T: ?Sized> {{}}\nimpl<T: ?Sized> Is<T> for T {{}}\nstruct Asks<T>(T);\n");
        for (index, (goal, expected)) in goals.iter().enumerate() {
            let (assumed, goal) =
                goal.strip_prefix("if ").and_then(|goal| goal.split_once(" => ")).unwrap_or(("", goal));
            let inferred = expected.split_once(", X = ").map_or(String::new(), |(_, ty)| format!("_: *const {ty}"));
            text += &format!(
                "impl<T> Asks<T> where {assumed} {{ fn goal{index}<X: ?Sized, Y: ?Sized>({inferred}) where {goal} {{}} }}\n"
            );
        }
        let written = goals.iter().map(|&(goal, expected)| (goal.to_owned(), expected.to_owned())).collect();
        Goals { source: Source::new(&text), written }
    }

    pub fn answer(&self, index: usize, rules: Rules, scope: Scope, cache: &Cache) -> String {
        let asker = self.source.item(&format!("goal{index}"));
        let mode = match scope {
            Scope::Outside => Mode::new(DefiningAnchor::Error),
            Scope::Defining(aliases) => {
                let opaques: Vec<DefId> = aliases.iter().map(|alias| self.source.opaque(alias)).collect();
                Mode::new(DefiningAnchor::bind(&opaques))
            }
            Scope::AfterTypeChecking => Mode { reveal: Reveal::All, ..Mode::new(DefiningAnchor::Error) },
        };
        self.source.ask(|snapshot| {
            let (program, engine) = (snapshot.program(), Engine::new(snapshot.program(), rules));
            let cx = Context::new(program, &engine, cache, rules);
            let (verdict, x) = solve(program, cx, Mode { follows_leaks: true, ..mode }, asker);
            match program.signature(asker).inputs.first() {
                Some(expected) if expected.args()[0].erase_regions() == x => {
                    format!("{verdict}, X = {}", self.written[index].1.split_once(", X = ").unwrap().1)
                }
                Some(_) => format!("{verdict}, X = {x:?}"),
                None => verdict.to_owned(),
            }
        })
    }
}

fn solve(program: &dyn SourceProgram, cx: Context<'_>, mode: Mode, asker: DefId) -> (&'static str, Ty) {
    let assumed = program.predicates(program.item(asker).parent.unwrap());
    let mut infcx = InferCtxt::new(cx, Env::new(cx, program.impl_scope(asker), assumed.to_vec()), mode);
    let args = Args::from([program.generics(asker).identity()[0], infcx.fresh_ty(), infcx.fresh_ty()]);
    for goal in program.predicates(asker).iter().skip(assumed.len()) {
        infcx.add_goal(goal.subst(&args));
    }
    let verdict = match infcx.solve_goals() {
        Ok(Verdict::Holds) => "holds",
        Ok(Verdict::Ambiguous(_)) => "ambiguous",
        Ok(Verdict::Fails) | Err(_) => "fails",
    };
    (verdict, infcx.resolve(args[1]))
}
