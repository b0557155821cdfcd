//! Loads `inject`: a fixed secret, an OAuth client or an AWS access key.

use http::header::AUTHORIZATION;
use http::{HeaderName, HeaderValue, Uri};
use serde_saphyr::{Location, Spanned};

use super::loader::Loader;
use super::schema::{Aws, Inject, OAuth, Secret};
use super::yaml::{Given, Text};
use crate::rules::{AwsKey, CredentialKind, Injection, OAuthClient, SecretSource};

/// Headers that frame or route a request, or that the rules rely on.
const RESERVED: &str = "host connection content-length content-type content-encoding expect \
    idempotency-key keep-alive proxy-authorization proxy-connection te trailer transfer-encoding upgrade";

pub(super) fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|it: std::net::IpAddr| it.is_loopback())
}

impl Loader<'_, '_> {
    /// `None` means that a problem has been reported.
    pub(super) fn injection(&mut self, given: &Spanned<Inject>, rule: &str) -> Option<Injection> {
        let Inject { header, prefix, file, env, oauth, aws, plain_http } = &given.value;
        let kind = match (oauth.value(), aws.value()) {
            (None, None) => return self.fixed(given, rule),
            (Some(oauth), None) => self.oauth(oauth, *plain_http).map(CredentialKind::OAuth),
            (None, Some(aws)) => self.aws(aws).map(CredentialKind::Aws),
            (Some(_), Some(_)) => {
                self.error(given.referenced, "`inject` takes either `oauth` or `aws`");
                None
            }
        };
        let of_fixed = [("header", header), ("prefix", prefix), ("file", file), ("env", env)];
        self.forbid(
            &of_fixed.map(|(key, value)| (key, value.place())),
            "is for a fixed secret; `oauth` and `aws` set `Authorization` themselves",
        );
        Some(Injection { rule: rule.into(), header: AUTHORIZATION, kind: kind? })
    }

    fn fixed(&mut self, given: &Spanned<Inject>, rule: &str) -> Option<Injection> {
        let Inject { header, prefix, file, env, .. } = &given.value;
        let Some(header) = header.as_ref() else {
            self.error(given.referenced, "`inject` needs `header`, `oauth` or `aws`");
            return None;
        };
        if let Some(prefix) = prefix.as_ref().filter(|it| HeaderValue::from_str(&it.value).is_err())
        {
            self.error(prefix.referenced, "a header cannot hold this prefix");
        }
        let source = self.secret_source("inject", given.referenced, file, env);
        let name = header.value.parse().ok().filter(|name: &HeaderName| {
            !name.as_str().starts_with("holdshort-") && !RESERVED.split(' ').any(|it| name == it)
        });
        if name.is_none() {
            self.error(header.referenced, format!("a credential cannot go in `{}`", header.value));
        }
        let prefix = prefix.value().cloned().unwrap_or_default();
        let kind = CredentialKind::Fixed { prefix, source: source? };
        Some(Injection { rule: rule.into(), header: name?, kind })
    }

    fn oauth(&mut self, given: &OAuth, plain_http: bool) -> Option<Box<OAuthClient>> {
        let token_url = self.url(&given.token_url);
        if token_url.scheme_str() == Some("http") && !is_loopback(&token_url) && !plain_http {
            self.advise(
                given.token_url.referenced,
                "the client's secret would cross the network unencrypted",
                "use an `https` URL, or add `plain_http: true` to `inject`",
            );
        }
        let scopes: Vec<_> = given.scopes.items().iter().map(|it| self.filled(it)).collect();
        let parameters = [
            ("scope", (!scopes.is_empty()).then(|| scopes.join(" "))),
            ("audience", given.audience.as_ref().map(|it| self.filled(it))),
            ("resource", given.resource.as_ref().map(|it| self.filled(it))),
        ];
        Some(Box::new(OAuthClient {
            token_url,
            client_id: self.filled(&given.client_id),
            client_secret: self.secret("client_secret", &given.client_secret)?,
            client_auth: given.client_auth.value().copied().unwrap_or_default(),
            parameters: parameters.into_iter().filter_map(|(key, it)| Some((key, it?))).collect(),
        }))
    }

    fn aws(&mut self, given: &Aws) -> Option<Box<AwsKey>> {
        let region = self.aws_name(&given.region, "a region, such as `eu-west-1`");
        let service = self.aws_name(&given.service, "a service's signing name, such as `s3`");
        let access_key_id = self.secret("access_key_id", &given.access_key_id);
        let secret_access_key = self.secret("secret_access_key", &given.secret_access_key);
        let session_token = match given.session_token.as_ref() {
            Some(token) => Some(self.secret("session_token", token)?),
            None => None,
        };
        Some(Box::new(AwsKey {
            region,
            service,
            access_key_id: access_key_id?,
            secret_access_key: secret_access_key?,
            session_token,
        }))
    }

    /// A signature has these names in lower case, whatever case a console shows them in.
    fn aws_name(&mut self, given: &Text, expected: &str) -> String {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if given.value.is_empty() || !given.value.bytes().all(is_plain) {
            self.error(given.referenced, format!("this is not {expected}"));
        }
        given.value.to_ascii_lowercase()
    }

    fn filled(&mut self, given: &Text) -> String {
        if given.value.trim().is_empty() {
            self.error(given.referenced, "this value is empty");
        }
        given.value.trim().to_owned()
    }

    fn secret(&mut self, key: &str, given: &Spanned<Secret>) -> Option<SecretSource> {
        self.secret_source(key, given.referenced, &given.value.file, &given.value.env)
    }

    fn secret_source(
        &mut self,
        key: &str,
        place: Location,
        file: &Given<String>,
        env: &Given<String>,
    ) -> Option<SecretSource> {
        let is_variable = |name: &str| !name.is_empty() && !name.contains(['=', '\0', '$', ' ']);
        match (file.value(), env.as_ref()) {
            (Some(file), None) => return Some(SecretSource::File(self.path_of(file))),
            (None, Some(env)) if is_variable(&env.value) => {
                return Some(SecretSource::Env(env.value.clone()));
            }
            (None, Some(env)) => {
                self.error(env.referenced, "give the variable's bare name, as in `env: API_KEY`");
            }
            _ => self.error(place, format!("`{key}` takes either `file` or `env`")),
        }
        None
    }
}
