//! The sidecar's side of OpenID Connect: the authorization code flow, with PKCE and a nonce.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use futures_util::future::BoxFuture;
use holdshort_policy::access::Purpose;
use holdshort_policy::clearance::{Identity, OpenId};
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
    CoreUserInfoClaims,
};
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndUserEmail,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce,
    OAuth2TokenResponse as _, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError,
    Scope, TokenResponse as _,
};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::net::InternalClient;

const MAX_ANSWER_BYTES: usize = 1 << 20;

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;

/// A sign-in that has begun. The browser's tab keeps it, signed, so any replica can finish it and
/// no other tab can.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub issuer: String,
    pub state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
    redirect_uri: RedirectUrl,
}

impl Purpose for Attempt {
    const TYPE: &'static str = "holdshort-sign-in+jwt";
    const LIFETIME: Duration = Duration::from_mins(10);
}

pub struct RelyingParty {
    pub http: Arc<InternalClient>,
    /// A public client has none.
    pub secret: Option<Arc<str>>,
}

impl<'c> AsyncHttpClient<'c> for RelyingParty {
    type Error = std::io::Error;
    type Future = BoxFuture<'c, std::io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let answer = self.http.call(request.map(Into::into), MAX_ANSWER_BYTES).await;
            Ok(answer.map_err(std::io::Error::other)?.map(Into::into))
        })
    }
}

fn verified(email: Option<&EndUserEmail>, is_verified: Option<bool>) -> Option<String> {
    email.filter(|_| is_verified == Some(true)).map(|email| email.as_str().into())
}

impl RelyingParty {
    /// The provider's keys are fetched each time, so that it can rotate them.
    async fn discover(&self, openid: &OpenId, redirect_uri: RedirectUrl) -> Result<Client> {
        let issuer = IssuerUrl::new(openid.issuer.clone())?;
        let metadata = CoreProviderMetadata::discover_async(issuer, self).await;
        let metadata = metadata.context("the provider's configuration cannot be read")?;
        let takes_basic = (metadata.token_endpoint_auth_methods_supported())
            .is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let id = ClientId::new(openid.client_id.clone());
        let secret = self.secret.as_deref().map(|secret| ClientSecret::new(secret.into()));
        Ok(CoreClient::from_provider_metadata(metadata, id, secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(redirect_uri))
    }

    /// Returns the provider's page to which the browser must go.
    pub async fn start(&self, openid: &OpenId, console: Url) -> Result<(Url, Attempt)> {
        let redirect_uri = RedirectUrl::from_url(console);
        let client = self.discover(openid, redirect_uri.clone()).await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        let (url, state, nonce) = client
            .authorize_url(flow, CsrfToken::new_random, Nonce::new_random)
            .add_scope(Scope::new("email".into()))
            .set_pkce_challenge(challenge)
            .url();
        let (issuer, state) = (openid.issuer.clone(), state.into_secret());
        Ok((url, Attempt { issuer, state, nonce, verifier, redirect_uri }))
    }

    /// Exchanges the code, and checks the ID token's signature, issuer, audience, age and nonce.
    pub async fn finish(
        &self,
        openid: &OpenId,
        attempt: Attempt,
        code: String,
    ) -> Result<Identity> {
        let client = self.discover(openid, attempt.redirect_uri).await?;
        let exchange = client.exchange_code(AuthorizationCode::new(code))?;
        let tokens = exchange.set_pkce_verifier(attempt.verifier).request_async(self).await;
        let tokens = tokens.map_err(|error| match error {
            RequestTokenError::ServerResponse(it) => anyhow!("the provider said {}", it.error()),
            other => anyhow!(other).context("the code cannot be exchanged"),
        })?;
        let id_token = tokens.id_token().context("the provider gave no ID token")?;
        let claims = id_token.claims(&client.id_token_verifier(), &attempt.nonce);
        let claims = claims.context("the ID token is not valid")?;

        let mut email = verified(claims.email(), claims.email_verified());
        // A provider may give the email only at its UserInfo endpoint.
        if claims.email_verified().is_none()
            && let Ok(request) =
                client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))
        {
            let info: Option<CoreUserInfoClaims> = request.request_async(self).await.ok();
            email = info.and_then(|info| verified(info.email(), info.email_verified()));
        }
        Ok(Identity { iss: attempt.issuer, sub: claims.subject().as_str().into(), email })
    }
}
