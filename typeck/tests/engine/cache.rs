//! The goal cache changes no answer.

use opaque_fixtures::Fixture;
use opaque_solver::{Cache, DefId, Program, RuleSet, Rules, Solver};
use opaque_typeck::Engine;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::goals::{Goals, Scope};
use crate::opaques::ALIASES;
use crate::support::{ALL_RULES, NEXT, NEXT_2023, Source};

const SCOPES: [Scope; 4] =
    [Scope::Outside, Scope::Defining(&["Token"]), Scope::Defining(&["Other"]), Scope::Defining(&["Token", "Other"])];

#[test]
fn no_cached_answer_crosses_defining_scopes() {
    // The goal names no opaque: it reaches one only through an impl.
    let program = format!("{ALIASES} trait Via {{}} impl<T: Is<Token>> Via for Vec<T> {{}}");
    let goals = Goals::new(&program, &[("Vec<u8>: Via", ""), ("char: Is<Token>, Vec<u8>: Via", "")]);
    for rules in [NEXT, NEXT_2023] {
        let asked =
            [(0, SCOPES[0], "fails"), (0, SCOPES[1], "holds"), (0, SCOPES[2], "fails"), (1, SCOPES[1], "fails")];
        for first in 0..asked.len() {
            let cache = Cache::default();
            for &(goal, scope, expected) in asked.iter().cycle().skip(first).take(2 * asked.len()) {
                assert_eq!(goals.answer(goal, rules, scope, &cache), expected, "goal {goal} in {scope:?}");
            }
        }
    }
}

#[test]
fn any_order_of_goals_and_scopes_gets_the_uncached_answers() {
    let program = format!("{ALIASES} struct Ping<T>(Box<Pong<T>>, T); struct Pong<T>(Box<Ping<T>>);");
    let types = ["u8", "Token", "Other", "Vec<Token>", "X", "Ping<*const u8>", "Pong<*const u8>", "Pong<u8>"];
    let bounds = ["Small", "Send", "Is<Token>", "Is<Vec<u8>>", "Echo<Out = Other>", "Reads<Y>"];
    let written: Vec<String> = types.iter().flat_map(|ty| bounds.map(|bound| format!("{ty}: {bound}"))).collect();
    let goals = Goals::new(&program, &Vec::from_iter(written.iter().map(|goal| (goal.as_str(), ""))));

    let questions = prop::collection::vec((0..written.len(), 0..SCOPES.len()), 40);
    let config = Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&(0..ALL_RULES.len(), questions), |(rules, questions)| {
        let (cache, disabled) = (Cache::default(), Cache::default());
        disabled.disable();
        for (goal, scope) in questions {
            let answer = |cache: &Cache| goals.answer(goal, ALL_RULES[rules], SCOPES[scope], cache);
            prop_assert_eq!(answer(&cache), answer(&disabled), "{}", written[goal]);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_program_gets_the_same_answers_without_the_cache() {
    let (mut cached, mut uncached) = (Source::new(""), Source::new(""));
    for fixture in Fixture::all().unwrap() {
        let set = if fixture.rules == opaque_fixtures::Rules::Current { RuleSet::Current } else { RuleSet::Notes2023 };
        let answers = |source: &mut Source, has_cache: bool| {
            source.edit(&fixture.text);
            let items = source.items();
            source.ask(|snapshot| {
                let program = snapshot.program();
                let mut answers = Vec::new();
                for engine in [Solver::Old, Solver::Next].map(|solver| Engine::new(program, Rules { solver, set })) {
                    if !has_cache {
                        engine.cache().disable();
                    }
                    for &item in &items {
                        let hidden =
                            Vec::from_iter(program.declared_opaques(item).iter().map(|&it| engine.hidden_type(it).ty));
                        answers
                            .push((hidden, Vec::from_iter(engine.problems(item).iter().map(|problem| problem.site))));
                    }
                }
                with_names(program, &format!("{answers:?}"))
            })
        };
        assert_eq!(answers(&mut cached, true), answers(&mut uncached, false), "{}", fixture.name());
    }
}

/// Two databases number their items differently.
fn with_names(program: &dyn Program, debug: &str) -> String {
    let name = |piece: &str| {
        let (number, rest) = piece.split_once(')').unwrap();
        format!("{}{rest}", program.item(DefId(number.parse().unwrap())).name)
    };
    let mut pieces = debug.split("DefId(");
    pieces.next().map(str::to_owned).into_iter().chain(pieces.map(name)).collect()
}
