//! Random scripts of all that can happen to a gate. The names are few, so that events meet.

use holdshort_policy::clearance::{Stage, Verdict};
use holdshort_policy::gate::Outcome;
use proptest::option::weighted as sometimes;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

pub type Name = &'static str;

pub const GUARDRAILS: &[Name] = &["input", "fraud"];
const RUNS: &[Name] = &["r1", "r2", "r3", "r4"];
const KEYS: &[Name] = &["k1", "k2"];
const AGENTS: &[Name] = &["billing", "triage"];

/// Picks one of whatever there is to choose from when its step comes.
#[derive(Clone, Copy, Debug)]
pub struct Pick(pub usize);

impl Pick {
    pub fn of<T>(self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices: Vec<_> = choices.into_iter().collect();
        let index = self.0.checked_rem(choices.len())?;
        choices.into_iter().nth(index)
    }
}

/// What a request's digest depends on: its run and its body.
pub type Content = (Option<Name>, u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Names {
    pub run: Option<Name>,
    pub key: Option<Name>,
    pub content: Option<Content>,
}

/// A request, with the terms that the rules give it.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub run: Option<Name>,
    pub key: Option<Name>,
    pub body: u8,
    pub host: Name,
    pub require: Vec<Name>,
    pub require_for_answer: Vec<Name>,
    pub asked: Vec<Name>,
    pub digest_only: bool,
    pub timeout: u64,
    pub size: usize,
    pub honours_keys: bool,
    pub cost: u64,
}

impl Call {
    pub fn names(&self) -> Names {
        Names { run: self.run, key: self.key, content: Some((self.run, self.body)) }
    }
}

#[derive(Clone, Debug)]
pub struct Token {
    pub guardrail: Name,
    /// Each guardrail has two keys, and a policy may leave out the old one.
    pub old_key: bool,
    pub verdict: Verdict,
    pub names: Names,
    pub lifetime: u64,
    pub stage: Option<Stage>,
    pub parent: Option<Name>,
    pub agent: Option<Name>,
}

impl Token {
    pub fn is_single_use(&self) -> bool {
        self.names.key.is_some() || self.names.content.is_some()
    }

    /// The same, but each name that it gives is `call`'s.
    pub fn about(self, call: &Call) -> Self {
        let (Names { run, key, content }, its) = (self.names, call.names());
        let (run, key, content) = (run.and(its.run), key.and(its.key), content.and(its.content));
        Self { names: Names { run, key, content }, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    pub drops_old_keys: bool,
    /// Every request that is held also waits for `fraud`.
    pub strict: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    Request(Call),
    Retry(Pick),
    Post(Token),
    /// The token takes its names from a request at the gate, and may be the answer about it.
    PostAbout {
        token: Token,
        request: Pick,
        as_answer: bool,
    },
    Repost(Pick),
    Wait(u64),
    Alarm(Pick),
    Disconnect(Pick),
    Withdraw(Pick),
    AnswerArrives(Pick),
    Settle(Pick, Outcome),
    Leave(Pick),
    /// While it lags, the gate's tasks wait for a step of their own.
    Lag(bool),
    Task(Pick),
    Commit,
    FailCommit,
    Sweep,
    Reload(Policy),
    Halt(Option<Name>),
    Resume(Pick),
    /// Resets the allowance of a recent request's run.
    Reset(Pick),
    Shutdown,
    Crash,
}

/// How often the rarer things happen in a script, so that each test can dwell on some of them.
#[derive(Clone, Copy)]
pub struct Mix {
    pub keyed: f64,
    pub held: f64,
    pub asked: f64,
    pub starts: u32,
    pub stops: u32,
    pub trouble: u32,
    /// With any, every request also costs something, and more answers are free.
    pub resets: u32,
}

fn guardrails(chance: f64) -> impl Strategy<Value = Vec<Name>> {
    let some = prop_oneof![3 => Just(vec!["input"]), 1 => subsequence(GUARDRAILS, 1..=2)];
    (0.0..1.0, some).prop_map(move |(roll, some)| if roll < chance { some } else { Vec::new() })
}

fn call(mix: Mix) -> impl Strategy<Value = Call> {
    let rarely = || proptest::bool::weighted(0.2);
    let names = (sometimes(0.9, select(RUNS)), sometimes(mix.keyed, select(KEYS)));
    let holds = (guardrails(mix.held), guardrails(0.2), guardrails(mix.asked), rarely());
    let upstream = (rarely(), rarely(), any::<bool>());
    let costs: &[u64] = if mix.resets > 0 { &[1, 2, 2] } else { &[0, 0, 1, 2] };
    let amounts = (select(&[0, 5, 60, 60][..]), 0..50_usize, select(costs));
    (names, holds, upstream, amounts).prop_map(|((run, key), holds, upstream, amounts)| {
        let (require, require_for_answer, asked, digest_only) = holds;
        let (other_body, other_host, honours_keys) = upstream;
        let (timeout, size, cost) = amounts;
        let (body, host) = (other_body.into(), if other_host { "b.test" } else { "a.test" });
        Call {
            run,
            key,
            body,
            host,
            require,
            require_for_answer,
            asked,
            digest_only,
            timeout,
            size,
            honours_keys,
            cost,
        }
    })
}

fn token(verdict: Verdict) -> impl Strategy<Value = Token> {
    let signer = (select(&["input", "input", "fraud"][..]), any::<bool>());
    let names = (select(RUNS), select(KEYS), prop_oneof![Just(1_u8), 1..8_u8]);
    let stage = sometimes(0.15, select(&[Stage::Request, Stage::Response][..]));
    let profile = (sometimes(0.7, select(RUNS)), sometimes(0.8, select(AGENTS)));
    (signer, names, select(&[4, 600][..]), stage, profile).prop_map(
        move |((guardrail, old_key), (run, key, given), lifetime, stage, (parent, agent))| {
            let given = if matches!(verdict, Verdict::Start | Verdict::End) { 1 } else { given };
            let names = Names {
                run: (given & 1 != 0).then_some(run),
                key: (given & 2 != 0).then_some(key),
                content: (given & 4 != 0).then_some((Some(run), 0)),
            };
            let is_start = verdict == Verdict::Start;
            let (parent, agent) = (parent.filter(|_| is_start), agent.filter(|_| is_start));
            Token { guardrail, old_key, verdict, names, lifetime, stage, parent, agent }
        },
    )
}

fn pick() -> impl Strategy<Value = Pick> {
    (0..60_usize).prop_map(Pick)
}

fn post(verdict: Verdict) -> BoxedStrategy<Step> {
    let about = sometimes(0.6, (pick(), proptest::bool::weighted(0.3)));
    let step = |(token, about)| match about {
        Some((request, as_answer)) => Step::PostAbout { token, request, as_answer },
        None => Step::Post(token),
    };
    (token(verdict), about).prop_map(step).boxed()
}

fn outcome(mix: Mix) -> impl Strategy<Value = Outcome> {
    let statuses: &[u16] = match mix.resets {
        0 => &[200, 200, 400, 409, 429, 500],
        _ => &[200, 400, 409, 409, 409, 429, 500],
    };
    let answered = select(statuses);
    prop_oneof![
        3 => answered.prop_map(|status| Outcome::Answered { status }),
        1 => Just(Outcome::NotSent),
        1 => Just(Outcome::Unknown),
    ]
}

pub fn script(mix: Mix) -> impl Strategy<Value = Vec<Step>> {
    let picking = |step: fn(Pick) -> Step| pick().prop_map(step).boxed();
    let just = |step| Just(step).boxed();
    let policy = |(drops_old_keys, strict)| Step::Reload(Policy { drops_old_keys, strict });
    let steps = vec![
        (40, call(mix).prop_map(Step::Request).boxed()),
        (20, picking(Step::Retry)),
        (40, post(Verdict::Allow)),
        (mix.starts, post(Verdict::Start)),
        (mix.stops * 2, post(Verdict::Deny)),
        (mix.stops, post(Verdict::End)),
        (mix.stops, sometimes(0.7, select(AGENTS)).prop_map(Step::Halt).boxed()),
        (mix.stops * 4, picking(Step::Resume)),
        (mix.resets, picking(Step::Reset)),
        (4, picking(Step::Repost)),
        (12, select(&[1, 4, 5, 20][..]).prop_map(Step::Wait).boxed()),
        (6, picking(Step::Alarm)),
        (4, picking(Step::Disconnect)),
        (2, picking(Step::Withdraw)),
        (12, picking(Step::AnswerArrives)),
        (
            25,
            (pick(), outcome(mix)).prop_map(|(pick, outcome)| Step::Settle(pick, outcome)).boxed(),
        ),
        (15, picking(Step::Leave)),
        (35, just(Step::Commit)),
        (mix.trouble * 2, proptest::bool::weighted(0.4).prop_map(Step::Lag).boxed()),
        (mix.trouble * 4, picking(Step::Task)),
        (mix.trouble * 6, just(Step::Sweep)),
        (mix.trouble, just(Step::FailCommit)),
        (mix.trouble, any::<(bool, bool)>().prop_map(policy).boxed()),
        (mix.trouble * 2, just(Step::Crash)),
        (1, just(Step::Shutdown)),
    ];
    let steps = steps.into_iter().filter(|(weight, _)| *weight > 0).collect();
    proptest::collection::vec(proptest::strategy::Union::new_weighted(steps), 1..120)
}
