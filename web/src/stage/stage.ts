// The stage: whichever of the views the mode asks for.

import { computed, effect } from "@preact/signals-core";

import { find } from "../dom";
import { failures, working } from "../follow";
import { mode, problem, scene } from "../scene";
import { startGestures } from "./gestures";
import { globeMoves, globeSubject } from "./globe";
import { startHandles } from "./handles";
import { mapMoves, mapSubject, surveyRanges } from "./map";
import { marchMoves, marchSubject } from "./march";
import { startPainter } from "./painter";
import { startReadout } from "./readout";
import { startScale } from "./scale";
import { startStatus } from "./status";
import { startFlight, terrainMoves } from "./terrain/flight";
import { surveyLand } from "./terrain/land";
import { startTerrain } from "./terrain/terrain";

export function startStage(): void {
  const stage = find("#stage", HTMLElement);
  const isBusy = computed(() => working.value > 0);
  const isEmpty = computed(() => !scene.value);
  const isStale = computed(() => problem.value !== undefined || failures.value.size > 0);
  effect(() => {
    stage.classList.toggle("stale", isStale.value);
    stage.dataset.mode = mode.value;
    stage.classList.toggle("empty", isEmpty.value);
    stage.ariaBusy = String(isBusy.value);
  });
  startGestures(
    () => ({ map: mapMoves, terrain: terrainMoves, march: marchMoves, globe: globeMoves })[mode.value],
  );
  startPainter(() =>
    ({ map: mapSubject, terrain: undefined, march: marchSubject, globe: globeSubject })[mode.value]?.(),
  );
  surveyRanges();
  surveyLand();
  startTerrain();
  startFlight();
  startReadout();
  startHandles();
  startScale();
  startStatus();
}
