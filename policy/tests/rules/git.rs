//! `git.pushes`.

use crate::support::{Request, policy, request};

const ALLOW: &str = "match: { host: a.test }, action: allow";
const PROTECT: &str = r#"match: { host: a.test }, action: deny,
    when: 'git.pushes.exists(it, it.ref == "refs/heads/main" || it.delete)'"#;

fn packet(line: &str) -> String {
    format!("{:04x}{line}", line.len() + 4)
}

fn update(name: &str) -> String {
    packet(&format!("{} {} {name}", "a".repeat(40), "B".repeat(40)))
}

fn push(body: &str) -> Request {
    request("POST", "/app.git/git-receive-pack")
        .content("application/x-git-receive-pack-request", body)
}

#[test]
fn every_ref_of_a_push_is_seen() {
    let policy = policy(&[ALLOW, PROTECT]);
    let (work, main) = (update("refs/heads/work\0 report-status"), update("refs/heads/main\n"));
    let shallow = packet(&format!("shallow {}", "c".repeat(40)));
    let delete = packet(&format!("{} {} refs/heads/work", "a".repeat(64), "0".repeat(64)));
    for (body, word) in [
        (format!("{work}0000PACK"), "allow"),
        (format!("{work}0000{main}"), "allow"),
        ("0000".into(), "allow"),
        (format!("{main}0000PACK"), "policy_denied"),
        (format!("{shallow}{work}{main}0000"), "policy_denied"),
        (update("refs/heads/main\0 side-band-64k") + "0000", "policy_denied"),
        (format!("{delete}0000"), "policy_denied"),
    ] {
        assert!(push(&body).is_read(&policy));
        assert_eq!(push(&body).word(&policy), word, "{body}");
    }
}

#[test]
fn a_push_has_its_object_ids_in_lower_case() {
    let when = format!(
        "git.pushes[0].old == \"{}\" && git.pushes[0].new == \"{}\"",
        "a".repeat(40),
        "b".repeat(40)
    );
    let policy = policy(&[format!("{ALLOW}, when: '{when}'")]);
    assert_eq!(push(&(update("refs/tags/v1") + "0000")).word(&policy), "allow");
}

#[test]
fn a_push_is_recognised_by_any_spelling_and_a_fetch_is_not_one() {
    let (policy, body) = (policy(&[ALLOW, PROTECT]), update("refs/heads/main") + "0000");
    for url in
        ["/app/GIT-receive-pack", "/app/git%2dreceive-pack", "/app?service=git%2Dreceive-pack"]
    {
        assert_eq!(
            request("POST", url).content("text/plain", &*body).word(&policy),
            "policy_denied",
            "{url}"
        );
    }
    let typed = request("POST", "/app").content("application/x-git-receive-pack-request", body);
    assert_eq!(typed.word(&policy), "policy_denied");

    assert_eq!(request("GET", "/app/info/refs?service=git-receive-pack").word(&policy), "allow");
    let fetch = request("POST", "/app/git-upload-pack");
    assert_eq!(
        fetch
            .content("application/x-git-upload-pack-request", "0014command=ls-refs\n0000")
            .word(&policy),
        "allow"
    );
}

#[test]
fn a_push_that_cannot_be_read_is_refused() {
    let policy = policy(&[ALLOW, PROTECT]);
    let names = [
        "main",
        "refs/heads//main",
        "refs/heads/./main",
        "refs/heads/main/",
        "refs/heads/main ",
        "refs/heads/main\n\n",
    ];
    let bodies = names.map(|name| update(name) + "0000").into_iter().chain([
        update("refs/heads/work"),
        update("refs/heads/work") + "0001" + &update("refs/heads/main") + "0000",
        packet("push-cert\0 report-status") + "0000",
        packet("abc def refs/heads/work") + "0000",
        "ffff".into(),
        "+004".into(),
    ]);
    for body in bodies {
        assert_eq!(push(&body).word(&policy), "bad_request", "{body}");
    }
}
