from config.settings.environment import env, names, text

DEBUG = False
SECRET_KEY = text("SECRET_KEY")  # No default: Django refuses to use an empty one.
ALLOWED_HOSTS = names("ALLOWED_HOSTS", default="127.0.0.1,localhost")
CSRF_TRUSTED_ORIGINS = names("CSRF_TRUSTED_ORIGINS")

# Set by `up` and `demo`, which listen on 127.0.0.1 only. Anything else stands behind a TLS proxy.
ROUTER_PLAIN_HTTP = env.bool("ROUTER_PLAIN_HTTP", default=False)

if ROUTER_PLAIN_HTTP:
    ALLOWED_HOSTS += ["127.0.0.1", "localhost"]
else:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^readyz$"]  # Probes do not come through the proxy.
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
