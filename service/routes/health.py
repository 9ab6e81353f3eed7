"""Whether the service lives, and whether it can run a job."""

from fastapi import APIRouter, HTTPException

from service.backend import IN_TURN, Service
from service.models import Health
from service.problems import documented
from workers.store import heartbeats

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def check_health() -> Health:
    """Answers as long as the API process lives."""
    return Health(status="ok")


@router.get("/readyz", responses=documented(503), dependencies=[IN_TURN])
def check_readiness(service: Service) -> Health:
    """Answers 200 when the database works and a warm worker is up."""
    if not heartbeats.names(service.database):
        detail = "no worker is ready; on a first start they compile kernels, but do take jobs"
        raise HTTPException(503, detail, {"Retry-After": "1"})
    return Health(status="ok")
