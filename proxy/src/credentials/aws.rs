//! Signs requests with AWS Signature Version 4, in place of whatever the caller signed them with.

use std::time::SystemTime;

use aws_credential_types::Credentials;
use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings,
    UriPathNormalizationMode, sign,
};
use aws_sigv4::sign::v4::SigningParams;
use holdshort_policy::digest::Digest;
use holdshort_policy::rules::AwsKey;
use http::header::HOST;
use http::{HeaderMap, Request, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::http::credentials::sensitive;
use crate::http::refusal::{Code, Refusal};

const CONTENT_SHA256: &str = "x-amz-content-sha256";
/// These come with the caller's own signature.
const REPLACED: [&str; 3] = ["authorization", "x-amz-date", "x-amz-security-token"];
/// Behind a gateway, these can stand for the host or the path, and so name another bucket.
const REROUTING: [&str; 2] = ["x-forwarded-host", "x-forwarded-prefix"];
/// These take a key's path as it is, and want the payload's hash in a header.
const S3_SERVICES: [&str; 4] = ["s3", "s3-object-lambda", "s3-outposts", "s3express"];
/// The signer panics if a URL outgrows 64 KiB as it is encoded, which can triple its length.
const MAX_URL: usize = 16 << 10;
/// What S3 escapes in a path before it checks a signature. Escapes that are there already stay.
const S3_ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b'%');

pub struct AwsSigner {
    credentials: Credentials,
    region: String,
    service: String,
    is_s3: bool,
}

fn cannot_sign(why: &str) -> Refusal {
    Refusal::new(Code::CannotSign, format!("The sidecar cannot sign this request for AWS. {why}"))
}

/// AWS requires some of these to be signed. The rest of the headers may change on the way.
fn is_signed(name: &str) -> bool {
    let is_covered = ["x-amz", "content-", "if-"].iter().any(|start| name.starts_with(start));
    (is_covered || name == "range") && !matches!(name, "content-length" | "x-amzn-trace-id")
}

fn signed_headers(headers: &HeaderMap) -> Result<Vec<(&str, &str)>, Refusal> {
    let signed = headers.iter().filter(|(name, _)| is_signed(name.as_str()));
    let as_text = signed.map(|(name, value)| match str::from_utf8(value.as_bytes()) {
        Ok(text) => Ok((name.as_str(), text)),
        Err(_) => Err(cannot_sign(&format!("Its header {name} is not UTF-8 text."))),
    });
    as_text.collect()
}

/// What the caller says of its payload: a hash, which the service checks, or that it is unsigned.
fn stated_payload(headers: &HeaderMap, body: Option<Digest>) -> Result<Option<&str>, Refusal> {
    let mut values = headers.get_all(CONTENT_SHA256).iter().map(|it| it.to_str().unwrap_or("?"));
    let is_hash = |text: &str| text.len() == 64 && text.bytes().all(|it| it.is_ascii_hexdigit());
    match (values.next(), values.next()) {
        (None, _) => Ok(None),
        (Some(word @ ("UNSIGNED-PAYLOAD" | "STREAMING-UNSIGNED-PAYLOAD-TRAILER")), None) => {
            Ok(Some(word))
        }
        // The signature would be valid for a body that nobody has judged.
        (Some(hash), None) if is_hash(hash) => match body {
            Some(body) if !hash.eq_ignore_ascii_case(&hex::encode(body.0)) => {
                Err(cannot_sign("X-Amz-Content-SHA256 is not the hash of its body."))
            }
            _ => Ok(Some(hash)),
        },
        (Some(word), None) if word.starts_with("STREAMING-AWS4-") => Err(cannot_sign(
            "Each chunk or event of its body has a signature of its own. Turn off chunked or \
             payload signing in the client.",
        )),
        _ => Err(cannot_sign("X-Amz-Content-SHA256 must be one hash, or UNSIGNED-PAYLOAD.")),
    }
}

impl AwsSigner {
    pub(super) fn new(key: &AwsKey, id: String, secret: String, token: Option<String>) -> Self {
        Self {
            credentials: Credentials::new(id, secret, token, None, "holdshort"),
            region: key.region.clone(),
            service: key.service.clone(),
            is_s3: S3_SERVICES.contains(&key.service.as_str()),
        }
    }

    /// Whether the signature needs the body's hash. Only S3 takes a payload that is not signed.
    pub fn needs_body(&self, headers: &HeaderMap) -> bool {
        !self.is_s3 && !headers.contains_key(CONTENT_SHA256)
    }

    /// Refuses a request that [`Self::sign`] would refuse, so that nobody is asked to approve it.
    pub fn check(
        &self,
        url: &Uri,
        headers: &HeaderMap,
        body: Option<Digest>,
    ) -> Result<(), Refusal> {
        let (path, query) = (url.path(), url.query().unwrap_or_default());
        let parameters = form_urlencoded::parse(query.as_bytes());
        let mut names = parameters.map(|(name, _)| name.to_ascii_lowercase());
        let is_presigned =
            names.clone().any(|name| name == "x-amz-signature" || name == "awsaccesskeyid");
        let why = if path.len() + query.len() > MAX_URL || !path.starts_with('/') {
            "Its URL must be a path and a query of at most 16 KiB."
        } else if is_presigned {
            "Its URL is presigned. Leave out the signature's parameters, or call the API itself."
        } else if names.any(|name| name.starts_with("x-amz-")) {
            // AWS takes such a parameter as a header, where a rule about that header misses it.
            "Its query has an X-Amz- parameter. Send that as a header."
        } else if REROUTING.iter().any(|name| headers.contains_key(*name)) {
            "It has X-Forwarded-Host or X-Forwarded-Prefix. Leave that out."
        } else if self.is_s3 && path.contains('+') {
            "Servers differ on what + means in a key. Write %2B for a plus, or %20 for a space."
        } else if headers.contains_key("x-amz-region-set") {
            "It needs Signature Version 4A. Use an endpoint of one region."
        } else if headers.contains_key("x-amz-s3session-token") {
            "It uses an S3 Express session. Turn off session authentication in the client."
        } else {
            return stated_payload(headers, body).and(signed_headers(headers)).map(drop);
        };
        Err(cannot_sign(why))
    }

    /// Signs `request` as of now. `body` is its body's digest, unless the body streams.
    pub fn sign<B>(&self, request: &mut Request<B>, body: Option<Digest>) -> Result<(), Refusal> {
        self.check(request.uri(), request.headers(), body)?;
        for name in REPLACED {
            request.headers_mut().remove(name);
        }
        let payload = match (stated_payload(request.headers(), body)?, body) {
            (Some(stated), _) => SignableBody::Precomputed(stated.into()),
            (None, Some(body)) => SignableBody::Precomputed(hex::encode(body.0)),
            (None, None) if self.is_s3 => SignableBody::UnsignedPayload,
            (None, None) => {
                return Err(Refusal {
                    retryable: true,
                    ..cannot_sign("Its body was not read in time.")
                });
            }
        };
        let mut headers = signed_headers(request.headers())?;
        let host = request.headers().get(HOST).and_then(|host| host.to_str().ok());
        let authority = request.uri().authority().map(|it| it.as_str());
        headers.push(("host", host.or(authority).unwrap_or_default()));

        let added = self.signature_headers(request, headers, payload);
        let added =
            added.map_err(|_| cannot_sign("Its URL or one of its headers is malformed."))?;
        request.headers_mut().extend(added);
        Ok(())
    }

    fn signature_headers<B>(
        &self,
        request: &Request<B>,
        headers: Vec<(&str, &str)>,
        payload: SignableBody<'_>,
    ) -> anyhow::Result<HeaderMap> {
        let mut settings = SigningSettings::default();
        let mut url = request.uri().path().to_owned();
        if self.is_s3 {
            settings.percent_encoding_mode = PercentEncodingMode::Single;
            settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
            settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
            url = utf8_percent_encode(&url, S3_ESCAPED).to_string();
        }
        url.extend(request.uri().query().into_iter().flat_map(|query| ["?", query]));

        let identity = self.credentials.clone().into();
        let parameters = SigningParams::builder()
            .identity(&identity)
            .region(&self.region)
            .name(&self.service)
            .time(SystemTime::now())
            .settings(settings)
            .build()?;
        let method = request.method().as_str();
        let signable = SignableRequest::new(method, url, headers.into_iter(), payload)?;
        let (instructions, _) = sign(signable, &parameters.into())?.into_parts();
        instructions.headers().map(|(name, value)| Ok((name.parse()?, sensitive(value)?))).collect()
    }
}
