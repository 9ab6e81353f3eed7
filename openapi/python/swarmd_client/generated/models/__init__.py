"""Every shape of the API. Each is imported when it is first used, since there are hundreds."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .algorithm_entry import AlgorithmEntry
    from .algorithm_entry_params import AlgorithmEntryParams
    from .algorithms import Algorithms
    from .ask import Ask
    from .asked import Asked
    from .baselines import Baselines
    from .benchmark_entry import BenchmarkEntry
    from .benchmarks import Benchmarks
    from .callback import Callback
    from .callback_state import CallbackState
    from .candidate import Candidate
    from .class_scores import ClassScores
    from .cluster_candidate import ClusterCandidate
    from .cluster_job import ClusterJob
    from .cluster_objective import ClusterObjective
    from .cluster_objective_cost import ClusterObjectiveCost
    from .cluster_result import ClusterResult
    from .cluster_result_device import ClusterResultDevice
    from .cluster_result_left_out import ClusterResultLeftOut
    from .cluster_result_stopped_by import ClusterResultStoppedBy
    from .cluster_spec import ClusterSpec
    from .cluster_spec_labels_type_0 import ClusterSpecLabelsType0
    from .cluster_spec_params import ClusterSpecParams
    from .column import Column
    from .column_type import ColumnType
    from .columns import Columns
    from .columns_columns import ColumnsColumns
    from .compare_job import CompareJob
    from .compare_result import CompareResult
    from .compare_result_device import CompareResultDevice
    from .compare_result_metrics import CompareResultMetrics
    from .compare_result_ranks import CompareResultRanks
    from .compare_result_wins import CompareResultWins
    from .compare_spec import CompareSpec
    from .compare_spec_labels_type_0 import CompareSpecLabelsType0
    from .compensation import Compensation
    from .contender import Contender
    from .contender_overrides import ContenderOverrides
    from .contender_params import ContenderParams
    from .continuation import Continuation
    from .correction import Correction
    from .correction_outputs_type_0 import CorrectionOutputsType0
    from .curve import Curve
    from .curve_derived import CurveDerived
    from .curve_let import CurveLet
    from .curve_loss import CurveLoss
    from .curve_observe_type_0 import CurveObserveType0
    from .dataset import Dataset
    from .dataset_columns_type_0 import DatasetColumnsType0
    from .dataset_page import DatasetPage
    from .dates import Dates
    from .derived import Derived
    from .detect import Detect
    from .detection import Detection
    from .embedding import Embedding
    from .fault import Fault
    from .filter_choice import FilterChoice
    from .filter_choice_params import FilterChoiceParams
    from .filter_job import FilterJob
    from .filter_result import FilterResult
    from .filter_result_angles import FilterResultAngles
    from .filter_result_device import FilterResultDevice
    from .filter_result_rmse_by_state import FilterResultRmseByState
    from .filter_result_stopped_by import FilterResultStoppedBy
    from .filter_simulation import FilterSimulation
    from .filter_simulation_initial import FilterSimulationInitial
    from .filter_spec import FilterSpec
    from .filter_spec_labels_type_0 import FilterSpecLabelsType0
    from .filter_spec_params import FilterSpecParams
    from .filter_stop import FilterStop
    from .fit_job import FitJob
    from .fit_result import FitResult
    from .fit_result_best import FitResultBest
    from .fit_result_correlations import FitResultCorrelations
    from .fit_result_correlations_additional_property import FitResultCorrelationsAdditionalProperty
    from .fit_result_dates import FitResultDates
    from .fit_result_derived import FitResultDerived
    from .fit_result_device import FitResultDevice
    from .fit_result_intervals import FitResultIntervals
    from .fit_result_standard_errors import FitResultStandardErrors
    from .fit_result_stopped_by import FitResultStoppedBy
    from .fit_spec import FitSpec
    from .fit_spec_labels_type_0 import FitSpecLabelsType0
    from .fit_spec_params import FitSpecParams
    from .fit_spec_variables import FitSpecVariables
    from .forecast_job import ForecastJob
    from .forecast_result import ForecastResult
    from .forecast_result_device import ForecastResultDevice
    from .forecast_result_missing_values import ForecastResultMissingValues
    from .forecast_result_models import ForecastResultModels
    from .forecast_spec import ForecastSpec
    from .forecast_spec_labels_type_0 import ForecastSpecLabelsType0
    from .forecast_spec_params import ForecastSpecParams
    from .forecast_step import ForecastStep
    from .get_overlay_format_type_0 import GetOverlayFormatType0
    from .get_plot_format_type_0 import GetPlotFormatType0
    from .get_stream_plot_format_type_0 import GetStreamPlotFormatType0
    from .get_stream_table_format_type_0 import GetStreamTableFormatType0
    from .get_study_plot_format_type_0 import GetStudyPlotFormatType0
    from .get_study_table_format_type_0 import GetStudyTableFormatType0
    from .get_table_format_type_0 import GetTableFormatType0
    from .goal import Goal
    from .goal_arguments_type_0 import GoalArgumentsType0
    from .goal_direction_type_0 import GoalDirectionType0
    from .goal_direction_type_1_item import GoalDirectionType1Item
    from .goal_let import GoalLet
    from .health import Health
    from .job_page import JobPage
    from .lags import Lags
    from .learning_simulation import LearningSimulation
    from .learning_simulation_name import LearningSimulationName
    from .likelihood import Likelihood
    from .likelihood_derived import LikelihoodDerived
    from .likelihood_let import LikelihoodLet
    from .likelihood_observe import LikelihoodObserve
    from .likelihood_state import LikelihoodState
    from .likelihood_truth import LikelihoodTruth
    from .measure import Measure
    from .network_settings import NetworkSettings
    from .network_settings_activation_type_0 import NetworkSettingsActivationType0
    from .network_settings_output_type_0 import NetworkSettingsOutputType0
    from .network_settings_scaling_type_0 import NetworkSettingsScalingType0
    from .network_settings_type import NetworkSettingsType
    from .new_rows import NewRows
    from .new_rows_columns import NewRowsColumns
    from .ode_curve import OdeCurve
    from .ode_curve_derived import OdeCurveDerived
    from .ode_curve_let import OdeCurveLet
    from .ode_curve_loss import OdeCurveLoss
    from .ode_curve_observe_type_0 import OdeCurveObserveType0
    from .ode_curve_ode import OdeCurveOde
    from .ode_event import OdeEvent
    from .ode_event_set import OdeEventSet
    from .ode_goal import OdeGoal
    from .ode_goal_arguments_type_0 import OdeGoalArgumentsType0
    from .ode_goal_direction_type_0 import OdeGoalDirectionType0
    from .ode_goal_direction_type_1_item import OdeGoalDirectionType1Item
    from .ode_goal_let import OdeGoalLet
    from .ode_goal_ode import OdeGoalOde
    from .ode_state import OdeState
    from .optimize_job import OptimizeJob
    from .optimize_result import OptimizeResult
    from .optimize_result_best import OptimizeResultBest
    from .optimize_result_device import OptimizeResultDevice
    from .optimize_result_outputs_type_0 import OptimizeResultOutputsType0
    from .optimize_result_stopped_by import OptimizeResultStoppedBy
    from .optimize_spec import OptimizeSpec
    from .optimize_spec_labels_type_0 import OptimizeSpecLabelsType0
    from .optimize_spec_params import OptimizeSpecParams
    from .optimize_spec_variables import OptimizeSpecVariables
    from .plot_entry import PlotEntry
    from .plots import Plots
    from .predict_format_type_0 import PredictFormatType0
    from .prediction import Prediction
    from .problem import Problem
    from .problems import Problems
    from .problems_problems import ProblemsProblems
    from .progress import Progress
    from .recommendation import Recommendation
    from .recommendation_point import RecommendationPoint
    from .score import Score
    from .scores import Scores
    from .scores_per_target_type_0 import ScoresPerTargetType0
    from .series import Series
    from .series_baselines import SeriesBaselines
    from .series_model import SeriesModel
    from .series_model_effects import SeriesModelEffects
    from .series_model_errors import SeriesModelErrors
    from .series_model_method import SeriesModelMethod
    from .series_scores import SeriesScores
    from .series_scores_series import SeriesScoresSeries
    from .series_split_scores import SeriesSplitScores
    from .signal import Signal
    from .simulated_postures import SimulatedPostures
    from .split import Split
    from .split_scores import SplitScores
    from .start import Start
    from .start_points_item import StartPointsItem
    from .state import State
    from .state_space_state import StateSpaceState
    from .status import Status
    from .step_report import StepReport
    from .stop import Stop
    from .stored_dataset import StoredDataset
    from .stored_dataset_preview import StoredDatasetPreview
    from .stored_trial import StoredTrial
    from .stored_trial_outputs import StoredTrialOutputs
    from .stored_trial_point import StoredTrialPoint
    from .stored_trial_state import StoredTrialState
    from .stream import Stream
    from .stream_angles import StreamAngles
    from .stream_device import StreamDevice
    from .stream_latest_type_0 import StreamLatestType0
    from .stream_page import StreamPage
    from .stream_rmse_by_state import StreamRmseByState
    from .stream_spec import StreamSpec
    from .stream_spec_labels_type_0 import StreamSpecLabelsType0
    from .stream_spec_params import StreamSpecParams
    from .study import Study
    from .study_best_type_0 import StudyBestType0
    from .study_change import StudyChange
    from .study_page import StudyPage
    from .study_spec import StudySpec
    from .study_spec_direction_type_0 import StudySpecDirectionType0
    from .study_spec_direction_type_1_item import StudySpecDirectionType1Item
    from .study_spec_labels_type_0 import StudySpecLabelsType0
    from .study_spec_let import StudySpecLet
    from .study_spec_params import StudySpecParams
    from .study_spec_variables import StudySpecVariables
    from .study_start import StudyStart
    from .study_start_points_item import StudyStartPointsItem
    from .study_stopped_by_type_0 import StudyStoppedByType0
    from .target_gain import TargetGain
    from .tell import Tell
    from .time_split import TimeSplit
    from .told import Told
    from .told_best_type_0 import ToldBestType0
    from .told_stopped_by_type_0 import ToldStoppedByType0
    from .tracking import Tracking
    from .tracking_let import TrackingLet
    from .tracking_observe import TrackingObserve
    from .tracking_state import TrackingState
    from .tracking_truth import TrackingTruth
    from .train_job import TrainJob
    from .train_result import TrainResult
    from .train_result_device import TrainResultDevice
    from .train_result_importance import TrainResultImportance
    from .train_result_left_out import TrainResultLeftOut
    from .train_result_missing_values import TrainResultMissingValues
    from .train_spec import TrainSpec
    from .train_spec_labels_type_0 import TrainSpecLabelsType0
    from .train_spec_params import TrainSpecParams
    from .trainer_settings import TrainerSettings
    from .trainer_settings_method import TrainerSettingsMethod
    from .training_objective import TrainingObjective
    from .training_objective_task_type_0 import TrainingObjectiveTaskType0
    from .trial import Trial
    from .trial_page import TrialPage
    from .trial_point import TrialPoint
    from .trial_result import TrialResult
    from .trial_result_outputs_type_0 import TrialResultOutputsType0
    from .trial_result_point_type_0 import TrialResultPointType0
    from .upload import Upload
    from .upload_decimal_type_0 import UploadDecimalType0
    from .variable import Variable
    from .variable_scale import VariableScale
    from .variable_type import VariableType
    from .verdict import Verdict
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)

    def __dir__():
        return list(__all__)


_MODULES = {
    "AlgorithmEntry": ".algorithm_entry",
    "AlgorithmEntryParams": ".algorithm_entry_params",
    "Algorithms": ".algorithms",
    "Ask": ".ask",
    "Asked": ".asked",
    "Baselines": ".baselines",
    "BenchmarkEntry": ".benchmark_entry",
    "Benchmarks": ".benchmarks",
    "Callback": ".callback",
    "CallbackState": ".callback_state",
    "Candidate": ".candidate",
    "ClassScores": ".class_scores",
    "ClusterCandidate": ".cluster_candidate",
    "ClusterJob": ".cluster_job",
    "ClusterObjective": ".cluster_objective",
    "ClusterObjectiveCost": ".cluster_objective_cost",
    "ClusterResult": ".cluster_result",
    "ClusterResultDevice": ".cluster_result_device",
    "ClusterResultLeftOut": ".cluster_result_left_out",
    "ClusterResultStoppedBy": ".cluster_result_stopped_by",
    "ClusterSpec": ".cluster_spec",
    "ClusterSpecLabelsType0": ".cluster_spec_labels_type_0",
    "ClusterSpecParams": ".cluster_spec_params",
    "Column": ".column",
    "ColumnType": ".column_type",
    "Columns": ".columns",
    "ColumnsColumns": ".columns_columns",
    "CompareJob": ".compare_job",
    "CompareResult": ".compare_result",
    "CompareResultDevice": ".compare_result_device",
    "CompareResultMetrics": ".compare_result_metrics",
    "CompareResultRanks": ".compare_result_ranks",
    "CompareResultWins": ".compare_result_wins",
    "CompareSpec": ".compare_spec",
    "CompareSpecLabelsType0": ".compare_spec_labels_type_0",
    "Compensation": ".compensation",
    "Contender": ".contender",
    "ContenderOverrides": ".contender_overrides",
    "ContenderParams": ".contender_params",
    "Continuation": ".continuation",
    "Correction": ".correction",
    "CorrectionOutputsType0": ".correction_outputs_type_0",
    "Curve": ".curve",
    "CurveDerived": ".curve_derived",
    "CurveLet": ".curve_let",
    "CurveLoss": ".curve_loss",
    "CurveObserveType0": ".curve_observe_type_0",
    "Dataset": ".dataset",
    "DatasetColumnsType0": ".dataset_columns_type_0",
    "DatasetPage": ".dataset_page",
    "Dates": ".dates",
    "Derived": ".derived",
    "Detect": ".detect",
    "Detection": ".detection",
    "Embedding": ".embedding",
    "Fault": ".fault",
    "FilterChoice": ".filter_choice",
    "FilterChoiceParams": ".filter_choice_params",
    "FilterJob": ".filter_job",
    "FilterResult": ".filter_result",
    "FilterResultAngles": ".filter_result_angles",
    "FilterResultDevice": ".filter_result_device",
    "FilterResultRmseByState": ".filter_result_rmse_by_state",
    "FilterResultStoppedBy": ".filter_result_stopped_by",
    "FilterSimulation": ".filter_simulation",
    "FilterSimulationInitial": ".filter_simulation_initial",
    "FilterSpec": ".filter_spec",
    "FilterSpecLabelsType0": ".filter_spec_labels_type_0",
    "FilterSpecParams": ".filter_spec_params",
    "FilterStop": ".filter_stop",
    "FitJob": ".fit_job",
    "FitResult": ".fit_result",
    "FitResultBest": ".fit_result_best",
    "FitResultCorrelations": ".fit_result_correlations",
    "FitResultCorrelationsAdditionalProperty": ".fit_result_correlations_additional_property",
    "FitResultDates": ".fit_result_dates",
    "FitResultDerived": ".fit_result_derived",
    "FitResultDevice": ".fit_result_device",
    "FitResultIntervals": ".fit_result_intervals",
    "FitResultStandardErrors": ".fit_result_standard_errors",
    "FitResultStoppedBy": ".fit_result_stopped_by",
    "FitSpec": ".fit_spec",
    "FitSpecLabelsType0": ".fit_spec_labels_type_0",
    "FitSpecParams": ".fit_spec_params",
    "FitSpecVariables": ".fit_spec_variables",
    "ForecastJob": ".forecast_job",
    "ForecastResult": ".forecast_result",
    "ForecastResultDevice": ".forecast_result_device",
    "ForecastResultMissingValues": ".forecast_result_missing_values",
    "ForecastResultModels": ".forecast_result_models",
    "ForecastSpec": ".forecast_spec",
    "ForecastSpecLabelsType0": ".forecast_spec_labels_type_0",
    "ForecastSpecParams": ".forecast_spec_params",
    "ForecastStep": ".forecast_step",
    "GetOverlayFormatType0": ".get_overlay_format_type_0",
    "GetPlotFormatType0": ".get_plot_format_type_0",
    "GetStreamPlotFormatType0": ".get_stream_plot_format_type_0",
    "GetStreamTableFormatType0": ".get_stream_table_format_type_0",
    "GetStudyPlotFormatType0": ".get_study_plot_format_type_0",
    "GetStudyTableFormatType0": ".get_study_table_format_type_0",
    "GetTableFormatType0": ".get_table_format_type_0",
    "Goal": ".goal",
    "GoalArgumentsType0": ".goal_arguments_type_0",
    "GoalDirectionType0": ".goal_direction_type_0",
    "GoalDirectionType1Item": ".goal_direction_type_1_item",
    "GoalLet": ".goal_let",
    "Health": ".health",
    "JobPage": ".job_page",
    "Lags": ".lags",
    "LearningSimulation": ".learning_simulation",
    "LearningSimulationName": ".learning_simulation_name",
    "Likelihood": ".likelihood",
    "LikelihoodDerived": ".likelihood_derived",
    "LikelihoodLet": ".likelihood_let",
    "LikelihoodObserve": ".likelihood_observe",
    "LikelihoodState": ".likelihood_state",
    "LikelihoodTruth": ".likelihood_truth",
    "Measure": ".measure",
    "NetworkSettings": ".network_settings",
    "NetworkSettingsActivationType0": ".network_settings_activation_type_0",
    "NetworkSettingsOutputType0": ".network_settings_output_type_0",
    "NetworkSettingsScalingType0": ".network_settings_scaling_type_0",
    "NetworkSettingsType": ".network_settings_type",
    "NewRows": ".new_rows",
    "NewRowsColumns": ".new_rows_columns",
    "OdeCurve": ".ode_curve",
    "OdeCurveDerived": ".ode_curve_derived",
    "OdeCurveLet": ".ode_curve_let",
    "OdeCurveLoss": ".ode_curve_loss",
    "OdeCurveObserveType0": ".ode_curve_observe_type_0",
    "OdeCurveOde": ".ode_curve_ode",
    "OdeEvent": ".ode_event",
    "OdeEventSet": ".ode_event_set",
    "OdeGoal": ".ode_goal",
    "OdeGoalArgumentsType0": ".ode_goal_arguments_type_0",
    "OdeGoalDirectionType0": ".ode_goal_direction_type_0",
    "OdeGoalDirectionType1Item": ".ode_goal_direction_type_1_item",
    "OdeGoalLet": ".ode_goal_let",
    "OdeGoalOde": ".ode_goal_ode",
    "OdeState": ".ode_state",
    "OptimizeJob": ".optimize_job",
    "OptimizeResult": ".optimize_result",
    "OptimizeResultBest": ".optimize_result_best",
    "OptimizeResultDevice": ".optimize_result_device",
    "OptimizeResultOutputsType0": ".optimize_result_outputs_type_0",
    "OptimizeResultStoppedBy": ".optimize_result_stopped_by",
    "OptimizeSpec": ".optimize_spec",
    "OptimizeSpecLabelsType0": ".optimize_spec_labels_type_0",
    "OptimizeSpecParams": ".optimize_spec_params",
    "OptimizeSpecVariables": ".optimize_spec_variables",
    "PlotEntry": ".plot_entry",
    "Plots": ".plots",
    "PredictFormatType0": ".predict_format_type_0",
    "Prediction": ".prediction",
    "Problem": ".problem",
    "Problems": ".problems",
    "ProblemsProblems": ".problems_problems",
    "Progress": ".progress",
    "Recommendation": ".recommendation",
    "RecommendationPoint": ".recommendation_point",
    "Score": ".score",
    "Scores": ".scores",
    "ScoresPerTargetType0": ".scores_per_target_type_0",
    "Series": ".series",
    "SeriesBaselines": ".series_baselines",
    "SeriesModel": ".series_model",
    "SeriesModelEffects": ".series_model_effects",
    "SeriesModelErrors": ".series_model_errors",
    "SeriesModelMethod": ".series_model_method",
    "SeriesScores": ".series_scores",
    "SeriesScoresSeries": ".series_scores_series",
    "SeriesSplitScores": ".series_split_scores",
    "Signal": ".signal",
    "SimulatedPostures": ".simulated_postures",
    "Split": ".split",
    "SplitScores": ".split_scores",
    "Start": ".start",
    "StartPointsItem": ".start_points_item",
    "State": ".state",
    "StateSpaceState": ".state_space_state",
    "Status": ".status",
    "StepReport": ".step_report",
    "Stop": ".stop",
    "StoredDataset": ".stored_dataset",
    "StoredDatasetPreview": ".stored_dataset_preview",
    "StoredTrial": ".stored_trial",
    "StoredTrialOutputs": ".stored_trial_outputs",
    "StoredTrialPoint": ".stored_trial_point",
    "StoredTrialState": ".stored_trial_state",
    "Stream": ".stream",
    "StreamAngles": ".stream_angles",
    "StreamDevice": ".stream_device",
    "StreamLatestType0": ".stream_latest_type_0",
    "StreamPage": ".stream_page",
    "StreamRmseByState": ".stream_rmse_by_state",
    "StreamSpec": ".stream_spec",
    "StreamSpecLabelsType0": ".stream_spec_labels_type_0",
    "StreamSpecParams": ".stream_spec_params",
    "Study": ".study",
    "StudyBestType0": ".study_best_type_0",
    "StudyChange": ".study_change",
    "StudyPage": ".study_page",
    "StudySpec": ".study_spec",
    "StudySpecDirectionType0": ".study_spec_direction_type_0",
    "StudySpecDirectionType1Item": ".study_spec_direction_type_1_item",
    "StudySpecLabelsType0": ".study_spec_labels_type_0",
    "StudySpecLet": ".study_spec_let",
    "StudySpecParams": ".study_spec_params",
    "StudySpecVariables": ".study_spec_variables",
    "StudyStart": ".study_start",
    "StudyStartPointsItem": ".study_start_points_item",
    "StudyStoppedByType0": ".study_stopped_by_type_0",
    "TargetGain": ".target_gain",
    "Tell": ".tell",
    "TimeSplit": ".time_split",
    "Told": ".told",
    "ToldBestType0": ".told_best_type_0",
    "ToldStoppedByType0": ".told_stopped_by_type_0",
    "Tracking": ".tracking",
    "TrackingLet": ".tracking_let",
    "TrackingObserve": ".tracking_observe",
    "TrackingState": ".tracking_state",
    "TrackingTruth": ".tracking_truth",
    "TrainJob": ".train_job",
    "TrainResult": ".train_result",
    "TrainResultDevice": ".train_result_device",
    "TrainResultImportance": ".train_result_importance",
    "TrainResultLeftOut": ".train_result_left_out",
    "TrainResultMissingValues": ".train_result_missing_values",
    "TrainSpec": ".train_spec",
    "TrainSpecLabelsType0": ".train_spec_labels_type_0",
    "TrainSpecParams": ".train_spec_params",
    "TrainerSettings": ".trainer_settings",
    "TrainerSettingsMethod": ".trainer_settings_method",
    "TrainingObjective": ".training_objective",
    "TrainingObjectiveTaskType0": ".training_objective_task_type_0",
    "Trial": ".trial",
    "TrialPage": ".trial_page",
    "TrialPoint": ".trial_point",
    "TrialResult": ".trial_result",
    "TrialResultOutputsType0": ".trial_result_outputs_type_0",
    "TrialResultPointType0": ".trial_result_point_type_0",
    "Upload": ".upload",
    "UploadDecimalType0": ".upload_decimal_type_0",
    "Variable": ".variable",
    "VariableScale": ".variable_scale",
    "VariableType": ".variable_type",
    "Verdict": ".verdict",
}

__all__ = (
    "AlgorithmEntry",
    "AlgorithmEntryParams",
    "Algorithms",
    "Ask",
    "Asked",
    "Baselines",
    "BenchmarkEntry",
    "Benchmarks",
    "Callback",
    "CallbackState",
    "Candidate",
    "ClassScores",
    "ClusterCandidate",
    "ClusterJob",
    "ClusterObjective",
    "ClusterObjectiveCost",
    "ClusterResult",
    "ClusterResultDevice",
    "ClusterResultLeftOut",
    "ClusterResultStoppedBy",
    "ClusterSpec",
    "ClusterSpecLabelsType0",
    "ClusterSpecParams",
    "Column",
    "Columns",
    "ColumnsColumns",
    "ColumnType",
    "CompareJob",
    "CompareResult",
    "CompareResultDevice",
    "CompareResultMetrics",
    "CompareResultRanks",
    "CompareResultWins",
    "CompareSpec",
    "CompareSpecLabelsType0",
    "Compensation",
    "Contender",
    "ContenderOverrides",
    "ContenderParams",
    "Continuation",
    "Correction",
    "CorrectionOutputsType0",
    "Curve",
    "CurveDerived",
    "CurveLet",
    "CurveLoss",
    "CurveObserveType0",
    "Dataset",
    "DatasetColumnsType0",
    "DatasetPage",
    "Dates",
    "Derived",
    "Detect",
    "Detection",
    "Embedding",
    "Fault",
    "FilterChoice",
    "FilterChoiceParams",
    "FilterJob",
    "FilterResult",
    "FilterResultAngles",
    "FilterResultDevice",
    "FilterResultRmseByState",
    "FilterResultStoppedBy",
    "FilterSimulation",
    "FilterSimulationInitial",
    "FilterSpec",
    "FilterSpecLabelsType0",
    "FilterSpecParams",
    "FilterStop",
    "FitJob",
    "FitResult",
    "FitResultBest",
    "FitResultCorrelations",
    "FitResultCorrelationsAdditionalProperty",
    "FitResultDates",
    "FitResultDerived",
    "FitResultDevice",
    "FitResultIntervals",
    "FitResultStandardErrors",
    "FitResultStoppedBy",
    "FitSpec",
    "FitSpecLabelsType0",
    "FitSpecParams",
    "FitSpecVariables",
    "ForecastJob",
    "ForecastResult",
    "ForecastResultDevice",
    "ForecastResultMissingValues",
    "ForecastResultModels",
    "ForecastSpec",
    "ForecastSpecLabelsType0",
    "ForecastSpecParams",
    "ForecastStep",
    "GetOverlayFormatType0",
    "GetPlotFormatType0",
    "GetStreamPlotFormatType0",
    "GetStreamTableFormatType0",
    "GetStudyPlotFormatType0",
    "GetStudyTableFormatType0",
    "GetTableFormatType0",
    "Goal",
    "GoalArgumentsType0",
    "GoalDirectionType0",
    "GoalDirectionType1Item",
    "GoalLet",
    "Health",
    "JobPage",
    "Lags",
    "LearningSimulation",
    "LearningSimulationName",
    "Likelihood",
    "LikelihoodDerived",
    "LikelihoodLet",
    "LikelihoodObserve",
    "LikelihoodState",
    "LikelihoodTruth",
    "Measure",
    "NetworkSettings",
    "NetworkSettingsActivationType0",
    "NetworkSettingsOutputType0",
    "NetworkSettingsScalingType0",
    "NetworkSettingsType",
    "NewRows",
    "NewRowsColumns",
    "OdeCurve",
    "OdeCurveDerived",
    "OdeCurveLet",
    "OdeCurveLoss",
    "OdeCurveObserveType0",
    "OdeCurveOde",
    "OdeEvent",
    "OdeEventSet",
    "OdeGoal",
    "OdeGoalArgumentsType0",
    "OdeGoalDirectionType0",
    "OdeGoalDirectionType1Item",
    "OdeGoalLet",
    "OdeGoalOde",
    "OdeState",
    "OptimizeJob",
    "OptimizeResult",
    "OptimizeResultBest",
    "OptimizeResultDevice",
    "OptimizeResultOutputsType0",
    "OptimizeResultStoppedBy",
    "OptimizeSpec",
    "OptimizeSpecLabelsType0",
    "OptimizeSpecParams",
    "OptimizeSpecVariables",
    "PlotEntry",
    "Plots",
    "PredictFormatType0",
    "Prediction",
    "Problem",
    "Problems",
    "ProblemsProblems",
    "Progress",
    "Recommendation",
    "RecommendationPoint",
    "Score",
    "Scores",
    "ScoresPerTargetType0",
    "Series",
    "SeriesBaselines",
    "SeriesModel",
    "SeriesModelEffects",
    "SeriesModelErrors",
    "SeriesModelMethod",
    "SeriesScores",
    "SeriesScoresSeries",
    "SeriesSplitScores",
    "Signal",
    "SimulatedPostures",
    "Split",
    "SplitScores",
    "Start",
    "StartPointsItem",
    "State",
    "StateSpaceState",
    "Status",
    "StepReport",
    "Stop",
    "StoredDataset",
    "StoredDatasetPreview",
    "StoredTrial",
    "StoredTrialOutputs",
    "StoredTrialPoint",
    "StoredTrialState",
    "Stream",
    "StreamAngles",
    "StreamDevice",
    "StreamLatestType0",
    "StreamPage",
    "StreamRmseByState",
    "StreamSpec",
    "StreamSpecLabelsType0",
    "StreamSpecParams",
    "Study",
    "StudyBestType0",
    "StudyChange",
    "StudyPage",
    "StudySpec",
    "StudySpecDirectionType0",
    "StudySpecDirectionType1Item",
    "StudySpecLabelsType0",
    "StudySpecLet",
    "StudySpecParams",
    "StudySpecVariables",
    "StudyStart",
    "StudyStartPointsItem",
    "StudyStoppedByType0",
    "TargetGain",
    "Tell",
    "TimeSplit",
    "Told",
    "ToldBestType0",
    "ToldStoppedByType0",
    "Tracking",
    "TrackingLet",
    "TrackingObserve",
    "TrackingState",
    "TrackingTruth",
    "TrainerSettings",
    "TrainerSettingsMethod",
    "TrainingObjective",
    "TrainingObjectiveTaskType0",
    "TrainJob",
    "TrainResult",
    "TrainResultDevice",
    "TrainResultImportance",
    "TrainResultLeftOut",
    "TrainResultMissingValues",
    "TrainSpec",
    "TrainSpecLabelsType0",
    "TrainSpecParams",
    "Trial",
    "TrialPage",
    "TrialPoint",
    "TrialResult",
    "TrialResultOutputsType0",
    "TrialResultPointType0",
    "Upload",
    "UploadDecimalType0",
    "Variable",
    "VariableScale",
    "VariableType",
    "Verdict",
)
