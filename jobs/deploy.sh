#!/usr/bin/env bash
# Deploys the hourly job and the service to Cloud Run. Safe to run again.
#   jobs/deploy.sh PROJECT [REGION] [--dry-run]
# It needs the secret `amnesia-gemini-key`; docs/operations.md says how to make it.
set -euo pipefail
cd "$(dirname "$0")/.."

dry=false
arguments=()
for argument in "$@"; do
    if [ "$argument" = --dry-run ]; then dry=true; else arguments+=("$argument"); fi
done
project=${arguments[0]:-}
region=${arguments[1]:-us-central1}
if ! [[ $project =~ ^[a-z][a-z0-9-]+$ && $region =~ ^[a-z][a-z0-9-]+$ ]]; then
    echo "Usage: jobs/deploy.sh PROJECT [REGION] [--dry-run]" >&2
    exit 2
fi

g() {
    if $dry; then printf '%q ' gcloud "$@" --project "$project" && echo; else gcloud "$@" --project "$project"; fi
}
exists() { ! $dry && gcloud "$@" --project "$project" >/dev/null 2>&1; }
# Roles cannot be bound to a new service account for a minute or more, even once it can be described.
bind() {
    local pause
    for pause in 5 10 20 40 60 60; do
        g "$@" && return
        echo "Waiting $pause s for the service account ..." >&2
        sleep "$pause"
    done
    g "$@"
}
account() { echo "amnesia-$1@$project.iam.gserviceaccount.com"; }

if $dry; then
    number=PROJECT_NUMBER
else
    echo "The job sends your synced sessions to Gemini, and the service your questions and beliefs."
    read -rp "On the free tier Google may train on them, and people may read them. Deploy? [y/N] " answer
    [ "$answer" = y ] || exit 1
    number=$(g projects describe "$project" --format 'value(projectNumber)')
fi
image=$region-docker.pkg.dev/$project/amnesia/amnesia
host=amnesia-$number.$region.run.app
variables=AMNESIA_FIRESTORE_PROJECT=$project,AMNESIA_MODEL_CONSENT=yes
key=GEMINI_API_KEY=amnesia-gemini-key:latest

g services enable {run,firestore,cloudscheduler,secretmanager,cloudbuild,artifactregistry,iam}.googleapis.com
g secrets describe amnesia-gemini-key --format 'value(name)'
if ! exists secrets describe amnesia-token; then
    python3 -c 'import secrets; print(secrets.token_urlsafe(32), end="")' |
        { g secrets create amnesia-token --data-file - && cat >/dev/null; }
fi
exists firestore databases describe || g firestore databases create --location "$region"
g firestore indexes fields update data --collection-group amnesia_bundles --disable-indexes --async
g firestore indexes fields update waiting --collection-group amnesia_control --disable-indexes --async

for name in job service scheduler; do
    exists iam service-accounts describe "$(account $name)" || g iam service-accounts create "amnesia-$name"
done
for name in job service; do
    member=serviceAccount:$(account $name)
    bind projects add-iam-policy-binding "$project" --member "$member" --role roles/datastore.user --condition None
    bind secrets add-iam-policy-binding amnesia-gemini-key --member "$member" --role roles/secretmanager.secretAccessor
done
bind secrets add-iam-policy-binding amnesia-token --member "serviceAccount:$(account service)" \
    --role roles/secretmanager.secretAccessor

# Only these files go to Cloud Build.
context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
cp -R jobs/Dockerfile pyproject.toml README.md amnesia "$context"
exists artifacts repositories describe amnesia --location "$region" ||
    g artifacts repositories create amnesia --repository-format docker --location "$region"
g builds submit "$context" --tag "$image"

g run jobs deploy amnesia-pass --region "$region" --image "$image" --args job --memory 1Gi \
    --task-timeout 600s --max-retries 0 --service-account "$(account job)" \
    --update-env-vars "$variables" --set-secrets "$key"
bind run jobs add-iam-policy-binding amnesia-pass --region "$region" \
    --member "serviceAccount:$(account scheduler)" --role roles/run.invoker
if exists scheduler jobs describe amnesia-hourly --location "$region"; then verb=update; else verb=create; fi
g scheduler jobs $verb http amnesia-hourly --location "$region" --schedule '17 * * * *' --http-method POST \
    --uri "https://run.googleapis.com/v2/projects/$project/locations/$region/jobs/amnesia-pass:run" \
    --oauth-service-account-email "$(account scheduler)"

# Open to the internet, and guarded by the token: a browser cannot send Google's own credentials.
g run deploy amnesia --region "$region" --image "$image" --memory 1Gi --min-instances 0 --max-instances 1 \
    --allow-unauthenticated --service-account "$(account service)" \
    --update-env-vars "$variables,AMNESIA_ALLOWED_HOSTS=$host" --set-secrets "$key,AMNESIA_TOKEN=amnesia-token:latest"

echo "Open https://$host/#token=TOKEN, with the token from: gcloud secrets versions access latest --secret amnesia-token"
