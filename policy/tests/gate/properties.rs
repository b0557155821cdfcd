//! The gate against the model, over seeded random scripts. `PROPTEST_CASES` asks for more of them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::replicas::Replicas;
use crate::script::{Mix, Step, script};
use crate::world::World;

const CALM: Mix =
    Mix { keyed: 0.2, held: 0.8, asked: 0.1, starts: 1, stops: 1, trouble: 1, resets: 0 };

/// An outcome that the scripts reach less often than this is not being tested.
const OFTEN: usize = 5;

fn agrees_with_the_model(mix: Mix, outcomes: &[&str]) {
    for_many_scripts(mix, outcomes, |steps| {
        let mut world = World::new();
        steps.into_iter().for_each(|step| world.play(step));
        world.finish();
        world.seen
    });
}

/// `play` returns the kinds of outcome that it saw, and the scripts must reach all of `outcomes`.
fn for_many_scripts(mix: Mix, outcomes: &[&str], play: fn(Vec<Step>) -> Vec<String>) {
    let config = Config { failure_persistence: None, ..Config::default() };
    let seed = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let tally = RefCell::new(BTreeMap::<String, usize>::new());
    let result = TestRunner::new_with_rng(config, seed).run(&script(mix), |steps| {
        play(steps).into_iter().for_each(|kind| *tally.borrow_mut().entry(kind).or_default() += 1);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    let tally = tally.into_inner();
    for outcome in outcomes {
        assert!(tally.get(*outcome) >= Some(&OFTEN), "{outcome:?} is too rare: {tally:#?}");
    }
}

#[test]
fn requests_are_held_released_and_dropped_as_the_model_says() {
    agrees_with_the_model(
        CALM,
        &[
            "allowed",
            "Request held",
            "Response held",
            "released at once",
            "released from a hold",
            "released by two guardrails",
            "answer released",
            "spent an allow",
            "token repeated",
            "dropped: abandoned",
            "dropped: timed out",
            "dropped: run required",
            "dropped: shutting down",
            "dropped: Holds",
            "dropped: HoldsPerRun",
            "dropped: HeldBytes",
        ],
    );
}

#[test]
fn denies_ends_and_halts_reach_runs_and_sub_runs_as_the_model_says() {
    agrees_with_the_model(
        Mix { starts: 20, stops: 3, ..CALM },
        &[
            "dropped: denied",
            "dropped: ended",
            "dropped: halted",
            "cut: denied",
            "cut: halted",
            "sub-run released",
            "judged again",
            "start refused: Restarted",
            "start refused: Loop",
        ],
    );
}

#[test]
fn keys_and_budgets_are_taken_as_the_model_says() {
    agrees_with_the_model(
        Mix { keyed: 0.7, held: 0.4, ..CALM },
        &[
            "replayed",
            "waits for its original",
            "sent again to an upstream that honours keys",
            "retried on a spent allow",
            "dropped: key mismatch",
            "dropped: outcome unknown",
            "charged",
            "dropped: over budget",
        ],
    );
}

#[test]
fn guardrails_that_are_asked_count_as_the_model_says() {
    agrees_with_the_model(Mix { asked: 0.8, starts: 5, ..CALM }, &["released by an answer"]);
}

#[test]
fn crashes_failed_commits_and_a_slow_store_change_nothing_that_the_model_says() {
    agrees_with_the_model(
        Mix { keyed: 0.5, held: 0.6, starts: 5, stops: 2, trouble: 6, ..CALM },
        &[
            "changes lost in a crash",
            "release lost in a failed commit",
            "swept",
            "verdicts read back from the store",
            "dropped: denied",
            "dropped: outcome unknown",
            "released from a hold",
        ],
    );
}

#[test]
fn gates_that_share_a_store_let_through_only_what_one_gate_would() {
    let mix = Mix { keyed: 0.5, held: 0.5, asked: 0.0, starts: 0, trouble: 3, ..CALM };
    let outcomes = [
        "allowed",
        "spent an allow",
        "replayed",
        "denied",
        "key mismatch",
        "outcome unknown",
        "over budget",
    ];
    for_many_scripts(mix, &outcomes, on_two_gates);
}

fn on_two_gates(steps: Vec<Step>) -> Vec<String> {
    let mut replicas = Replicas::new();
    steps.into_iter().for_each(|step| _ = replicas.play(step));
    replicas.finish();
    replicas.seen
}

const SPENDING: Mix =
    Mix { keyed: 0.5, held: 0.1, asked: 0.0, starts: 0, stops: 0, trouble: 2, resets: 10 };
const REFUNDS: [&str; 3] = ["free answer", "free answer after a reset", "charged for a retry"];

#[test]
fn free_answers_and_resets_give_back_what_the_model_says() {
    agrees_with_the_model(SPENDING, &[&REFUNDS[..], &["dropped: over budget", "swept"]].concat());
}

#[test]
fn free_answers_and_resets_on_one_gate_bind_another_that_shares_its_store() {
    for_many_scripts(SPENDING, &[&REFUNDS[..], &["over budget"]].concat(), on_two_gates);
}
