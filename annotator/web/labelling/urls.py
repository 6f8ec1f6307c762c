from django.urls import path

from annotator.web.labelling import calibration, my_work, review, review_lists, workbench

in_study = [
    path("label/", workbench.workbench, name="workbench"),
    path("label/<int:seat_id>/", workbench.workbench, name="seat"),
    path("label/<int:seat_id>/draft/", workbench.draft, name="draft"),
    path("label/<int:seat_id>/submit/", workbench.submit, name="submit"),
    path("label/<int:seat_id>/skip/", workbench.skip, name="skip"),
    path("label/<int:seat_id>/ask/", workbench.ask, name="ask"),
    path("label/<int:seat_id>/similar/", workbench.similar, name="similar"),
    path("label/<int:seat_id>/decline/", workbench.decline, name="decline"),
    path("label/<int:seat_id>/escalate/", workbench.escalation, name="escalate"),
    path("label/<int:seat_id>/mask/", workbench.mask, name="mask"),
    path("exposure/", my_work.exposure, name="exposure"),
    path("mine/", my_work.my_work, name="my_work"),
    path("mine/<int:seat_id>/", my_work.feedback, name="feedback"),
    path("practice/", calibration.practice, name="practice"),
    path("review/", review.review_queue, name="review_queue"),
    path("review/spot-check/", review_lists.spot_check, name="spot_check"),
    path("review/questions/", review_lists.questions, name="questions"),
    path("review/questions/<int:question_id>/", review_lists.answer, name="answer"),
    path("review/doubtful/", review_lists.suspects, name="suspects"),
    path("review/<int:item_id>/", review.review_item, name="review_item"),
    path("review/<int:item_id>/decide/", review.decide, name="decide"),
    path("review/<int:item_id>/reopen/", review.reopen, name="reopen"),
    path("review/<int:item_id>/set-aside/", review.set_aside, name="set_aside"),
    path("review/<int:item_id>/breaks/", review.sentence_breaks, name="breaks"),
    path("calibration/", calibration.calibration, name="calibration"),
    path("calibration/<int:number>/", calibration.calibration_round, name="round"),
]
